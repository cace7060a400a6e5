#include "store/local_store.hpp"

#include <gmock/gmock.h>

#include "store/digest.hpp"
#include "support/scratch.hpp"

namespace pyext::store {
namespace {

TEST(LocalStore, KeepsKindsApart) {
    const testing::Scratch scratch;
    LocalStore store("cache");
    const std::string key = digest_of("key");
    ASSERT_TRUE(store.put(RecordKind::piece, key, "bytes"));
    EXPECT_EQ(store.get(RecordKind::piece, key), "bytes");
    EXPECT_EQ(os::read_file(store.get_file(RecordKind::piece, key).value()), "bytes");
    EXPECT_EQ(store.get(RecordKind::last_run, key), "");
    EXPECT_FALSE(store.get_file(RecordKind::last_run, key));
}

TEST(LocalStore, BoundsTheVariantsOfAKey) {
    const testing::Scratch scratch;
    LocalStore store("cache");
    const std::string key = digest_of("key");
    for (int number = 0; number < 40; ++number) {
        store.put(RecordKind::entry, key + "/" + digest_of(std::to_string(number)), "bytes");
    }
    EXPECT_THAT(store.variants(RecordKind::entry, key), ::testing::SizeIs(32));
    EXPECT_THAT(store.variants(RecordKind::entry, digest_of("other")), ::testing::IsEmpty());
}

TEST(LocalStore, StaysBelowItsLimit) {
    const testing::Scratch scratch;
    LocalStore store("cache", 100'000);
    for (int number = 0; number < 50; ++number) {
        store.put(RecordKind::piece, digest_of(std::to_string(number)), std::string(8000, 'x'));
    }
    EXPECT_THAT(CacheFolder("cache").statistics().counters.size,
                ::testing::AllOf(::testing::Gt(0), ::testing::Le(100'000)));
}

}  // namespace
}  // namespace pyext::store
