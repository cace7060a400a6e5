#include "store/kept_folders.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/local_store.hpp"
#include "store/untrusted_tree.hpp"
#include "support/scratch.hpp"

namespace pyext::store {
namespace {

using ::testing::IsEmpty;
using ::testing::UnorderedElementsAre;

settings::Settings one_megabyte() {
    settings::Settings settings;
    settings.cache_dir = path::absolute("cache");
    settings.cache_size = 1;
    return settings;
}

KeptFolders::Fill kilobytes(std::size_t count) {
    return [count](const std::string& folder) {
        os::write_file(folder + "/data", std::string(count * 1000, 'x'));
    };
}

void make_venv(const std::string& folder) {
    os::make_directories(folder + "/bin");
    os::make_directories(folder + "/lib");
    os::write_file(folder + "/bin/tool", "#!" + folder + "/bin/python", 0777);
    os::write_file(folder + "/lib/m.py", "one");
}

void never_fill(const std::string&) { ADD_FAILURE() << "it was not kept"; }

TEST(KeptFolders, ShareOneLimitWithRecords) {
    const testing::Scratch scratch;
    const auto records = open_cache(one_megabyte());
    records->put(RecordKind::audit, digest_of("old"), std::string(600'000, 'x'));
    const timespec long_ago[2] = {{1, 0}, {1, 0}};
    ::utimensat(AT_FDCWD, records->get_file(RecordKind::audit, digest_of("old"))->c_str(), long_ago,
                0);
    const std::string folder =
        KeptFolders(one_megabyte()).obtain(Bucket::sdists, {}, kilobytes(600));
    EXPECT_TRUE(os::exists(folder));
    EXPECT_EQ(records->get(RecordKind::audit, digest_of("old")), "");
}

TEST(KeptFolders, OneThatIsTooLargeStaysOnlyWhileInUse) {
    const testing::Scratch scratch;
    const std::string small = KeptFolders(one_megabyte()).obtain(Bucket::sdists, {}, kilobytes(1));
    std::string large;
    {
        KeptFolders kept(one_megabyte());
        large = kept.obtain(Bucket::repositories, {}, kilobytes(2000));
        EXPECT_TRUE(os::exists(large + "/data"));
    }
    EXPECT_FALSE(os::exists(large));
    EXPECT_TRUE(os::exists(small));
}

TEST(KeptFolders, NeitherAFailureNorAnAbsenceIsKept) {
    const testing::Scratch scratch;
    KeptFolders kept(one_megabyte());
    const auto fail = [](const std::string& folder) {
        make_venv(folder);
        throw Error(ErrorKind::exec, "no such package");
    };
    EXPECT_THROW(kept.lend(Bucket::environments, {}, fail), Error);
    kept.obtain(Bucket::sdists, {}, [](const std::string&) {});
    EXPECT_THAT(os::list_names("cache"), IsEmpty());
}

TEST(KeptFolders, BuildsAtTheSameTimeGetCopiesOfTheirOwn) {
    const testing::Scratch scratch;
    KeptFolders one(one_megabyte());
    KeptFolders other(one_megabyte());
    const std::string first = one.lend(Bucket::environments, {}, make_venv);
    os::write_file(first + "/lib/m.py", "two");
    const std::string second = other.lend(Bucket::environments, {}, never_fill);
    EXPECT_EQ(os::read_file(second + "/lib/m.py"), "one");
    EXPECT_EQ(os::read_file(second + "/bin/tool"), "#!" + second + "/bin/python");
    EXPECT_TRUE(os::is_executable_file(second + "/bin/tool"));
}

TEST(KeptFolders, ACopyServesAgainOnlyIfNothingButByteCodeChanged) {
    const testing::Scratch scratch;
    const std::string folder =
        KeptFolders(one_megabyte()).lend(Bucket::environments, {}, make_venv);
    const auto serves_after = [&](const std::function<void()>& change) {
        os::make_directories(folder + "/lib/__pycache__");
        os::write_file(folder + "/lib/__pycache__/m.pyc", "");
        change();
        EXPECT_EQ(KeptFolders(one_megabyte()).lend(Bucket::environments, {}, never_fill), folder);
        EXPECT_EQ(os::read_file(folder + "/lib/m.py"), "one");
        return os::exists(folder + "/lib/__pycache__/m.pyc");
    };
    EXPECT_TRUE(serves_after([] {}));
    EXPECT_FALSE(serves_after([&] { os::write_file(folder + "/lib/m.py", "three"); }));
    EXPECT_FALSE(serves_after([&] { os::write_file(folder + "/lib/new.pth", ""); }));
    EXPECT_FALSE(serves_after([&] { os::write_file(folder + "/lib/sourceless.pyc", ""); }));
    EXPECT_FALSE(serves_after([&] { os::make_directories(folder + "/lib/namespace"); }));
    EXPECT_FALSE(serves_after([&] { os::remove_tree(folder + "/lib/m.py"); }));
}

TEST(KeptFolders, OnlyTheCopyThatABuildEndsWithIsKept) {
    const testing::Scratch scratch;
    std::optional<KeptFolders> kept(std::in_place, one_megabyte());
    const std::string first = kept->lend(Bucket::environments, {}, make_venv);
    const std::string last = kept->lend(Bucket::environments, {"more"}, make_venv);
    EXPECT_TRUE(os::exists(first));
    kept.reset();
    EXPECT_FALSE(os::exists(first));
    EXPECT_TRUE(os::exists(last));
}

TEST(CacheFolder, ClearSparesWhatIsInUseAndWhatIsTheUsers) {
    const testing::Scratch scratch;
    const Strings users = {"cache/sandbox/v1-draft/a.py", "cache/results-v2/a", "cache/notes",
                           "cache/results-v1/runs/a.csv", "cache/isolated-v1/sdists/a.tar"};
    for (const std::string& file : users) {
        scratch.write(file, "");
    }
    KeptFolders kept(one_megabyte());
    const std::string folder = kept.obtain(Bucket::sdists, {}, kilobytes(1));
    EXPECT_EQ(CacheFolder("cache").clear(), 1);
    EXPECT_TRUE(os::exists(folder + "/data"));
    EXPECT_THAT(users, ::testing::Each(::testing::Truly(os::exists)));
}

TEST(CacheFolder, CoversWhatEarlierReleasesLeft) {
    const testing::Scratch scratch;
    const auto leave = [&] {
        const std::string digest(24, 'a');
        for (const char* const bucket : {"repairs-v1/", "sandbox/v1-", "isolated-v1/audits/",
                                         "isolated-v1/projects/", "isolated-v1/environments/"}) {
            scratch.write("cache/" + (bucket + digest) + "/file", std::string(400'000, 'x'));
        }
        scratch.write("cache/isolated-v1/environments/" + digest + ".stamp", "complete\n");
    };
    leave();
    EXPECT_GE(CacheFolder("cache").statistics().counters.size, 2'000'000);
    EXPECT_EQ(CacheFolder("cache").clear(), 0);
    EXPECT_THAT(os::list_names("cache"), IsEmpty());
    leave();
    open_cache(one_megabyte())->put(RecordKind::repairs, digest_of(""), "small");
    EXPECT_LE(CacheFolder("cache").statistics().counters.size, 1'000'000);
}

TEST(HeldFolder, WhatAConfinedBuildLeavesIsCountedAndRemovedWithCare) {
    const testing::Scratch scratch;
    scratch.write("outside/file", "");
    const auto stays_after = [](const std::string& subfolder, std::size_t size) {
        std::string folder;
        {
            HeldFolder own(CacheFolder("cache", 10'000'000), Bucket::sandboxes, digest_of(""));
            own.share([](const std::string&) { return "note"; });
            folder = own.path();
            os::make_directories(folder + subfolder);
            kilobytes(size)(folder + subfolder);
            EXPECT_EQ(::symlink("../../../outside", (folder + "/link").c_str()), 0);
            ::chmod((folder + subfolder).c_str(), 0);
        }
        return os::exists(folder);
    };
    EXPECT_FALSE(stays_after("/closed", 11'000));
    EXPECT_FALSE(stays_after(text::join(Strings(deepest_walk + 9, "/d"), ""), 1));
    EXPECT_TRUE(stays_after("/closed", 1));
    EXPECT_EQ(CacheFolder("cache").clear(), 0);
    EXPECT_THAT(os::list_names("outside"), UnorderedElementsAre("file"));
}

}  // namespace
}  // namespace pyext::store
