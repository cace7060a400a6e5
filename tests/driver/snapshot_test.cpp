#include "driver/snapshot.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "os/clock.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "support/scratch.hpp"

namespace pyext::driver {
namespace {

ipc::Record attempt_in(const std::string& project) {
    return {.start_ns = os::exact_clock_ns(),
            .project = path::real(project),
            .originals = {path::absolute("originals")}};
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
    const ipc::Record attempt = attempt_in("p");
    keep_originals(attempt, "p/gone", Reach::all_below);

    scratch.write("p/edited", "ONE");
    scratch.write("p/new/file");
    for (const char* const name : {"p/gone", "p/now_a_folder", "p/link"}) {
        os::remove_tree(name);
    }
    scratch.write("p/now_a_folder/file");

    const Changes changes = changes_by(attempt);
    const commands::Mirror mirror{root, path::real("copy")};
    copy_as_it_was(mirror, changes, commands::Leftovers::dropped);
    EXPECT_EQ(digest_of_tree(mirror.of(root), {}), digest);
    EXPECT_EQ(digest_of_tree(root, changes), digest);
    EXPECT_NE(digest_of_tree(root, {}), digest);
    EXPECT_EQ(os::read_file(mirror.of(root) + "/link"), "one");
    EXPECT_EQ(os::read_file(mirror.of(root) + "/../beside"), "outside");
}

TEST(Snapshot, LeavesOutWhatWasCreatedBeforeTheListing) {
    const testing::Scratch scratch;
    scratch.write("p/new.txt", "the user's");
    const ipc::Record attempt = attempt_in("p");
    keep_originals(attempt, "p/new", Reach::itself);
    scratch.write("p/new/file");
    EXPECT_FALSE(attempt.originals.read().has(ipc::Topic::listing));
    const Changes changes = changes_by(attempt);
    EXPECT_THAT(changes.added, ::testing::ElementsAre("new"));
    EXPECT_TRUE(changes.originals.empty());
}

TEST(Snapshot, NamesAFileThatWasChangedWithoutNotice) {
    const testing::Scratch scratch;
    scratch.write("p/deep/file", "one");
    const ipc::Record attempt = attempt_in("p");
    EXPECT_TRUE(changes_by(attempt).originals.empty());
    keep_originals(attempt, "p/deep", Reach::itself);
    ::usleep(20'000);  // For the file system's clock.
    scratch.write("p/deep/file", "two");
    EXPECT_EQ(testing::error_of([&] { return changes_by(attempt); }), "deep/file");
}

}  // namespace
}  // namespace pyext::driver
