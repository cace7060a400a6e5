#include "driver/snapshot.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/path.hpp"
#include "support/scratch.hpp"

namespace pyext::driver {
namespace {

Snapshot taken_of(const std::string& root) {
    Snapshot snapshot(root);
    while (snapshot.read_more()) {
    }
    return snapshot;
}

TEST(Snapshot, GivesACopyOfTheFilesAsTheyWere) {
    const testing::Scratch scratch;
    scratch.write("beside", "outside");
    scratch.write("p/edited", "one");
    scratch.write("p/gone/deep/file", "two");
    scratch.write("p/now_a_folder", "three");
    ASSERT_EQ(::symlink("edited", "p/link"), 0);
    const std::string root = path::real("p");
    const std::string digest = digest_of_tree(root, {});
    Snapshot snapshot = taken_of(root);

    scratch.write("p/edited", "ONE");
    scratch.write("p/new/file");
    for (const char* const name : {"p/gone", "p/now_a_folder", "p/link"}) {
        os::remove_tree(name);
    }
    scratch.write("p/now_a_folder/file");

    const Changes changes = snapshot.changes();
    const commands::Mirror mirror{root, path::real("copy")};
    copy_as_it_was(mirror, changes, commands::Leftovers::dropped);
    EXPECT_EQ(digest_of_tree(mirror.of(root), {}), digest);
    EXPECT_EQ(digest_of_tree(root, changes), digest);
    EXPECT_NE(digest_of_tree(root, {}), digest);
    EXPECT_EQ(os::read_file(mirror.of(root) + "/link"), "one");
    EXPECT_EQ(os::read_file(mirror.of(root) + "/../beside"), "outside");
}

TEST(Snapshot, NamesAChangedFileThatItCouldNotHold) {
    const testing::Scratch scratch;
    scratch.write("p/large", std::string(std::size_t{20} << 20U, 'x'));
    Snapshot snapshot = taken_of(path::real("p"));
    EXPECT_TRUE(snapshot.changes().originals.empty());
    scratch.write("p/large", "small");
    EXPECT_EQ(testing::error_of([&] { return snapshot.changes(); }), "large");
}

}  // namespace
}  // namespace pyext::driver
