#include "commands/copy/git_index.hpp"

#include <gtest/gtest.h>

#include "commands/copy/git_checkout.hpp"
#include "os/process.hpp"
#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

TEST(GitIndex, EveryVersionIsReadAndEveryTruncationIsSurvived) {
    const testing::Scratch scratch;
    scratch.write("folder/first");
    scratch.write("folder/fir tree");
    ASSERT_EQ(os::capture_output({.argv = {"git", "init", "-q"}}).status, 0);
    ASSERT_EQ(os::capture_output({.argv = {"git", "add", "--intent-to-add", "."}}).status, 0);
    for (const char* const version : {"3", "4"}) {
        ASSERT_EQ(os::capture_output({.argv = {"git", "update-index", "--index-version", version}})
                      .status,
                  0);
        const std::string stored = os::read_file(".git/index");
        GitIndex index(stored, GitIndex::sha1_size);
        ASSERT_EQ(index.entries().size(), 2);
        EXPECT_EQ(index.entries().back().name, "folder/first");
        index.assume_unchanged(index.entries().back());
        index.update_checksum();
        os::write_file(".git/index", index.bytes());
        EXPECT_EQ(os::capture_output({.argv = {"git", "fsck", "--no-dangling"}}).status, 0);
        for (std::size_t size = 0; size < 150; ++size) {
            EXPECT_TRUE(GitIndex(stored.substr(0, size), GitIndex::sha1_size).entries().empty())
                << size;
        }
    }
}

TEST(GitSetting, ReadsBackWhatWasQuoted) {
    const std::string odd = "/a \"b\" #c\\\n";
    const std::string config = "[other]\nworktree = x\n[Core]\n\tWorkTree = " + git_quoted(odd);
    EXPECT_EQ(git_setting(config, "core", "worktree"), odd);
    EXPECT_EQ(git_setting("[core]\nkey = a b ; why\n", "core", "key"), "a b");
    EXPECT_EQ(git_setting(config, "core", "bare"), "");
}

}  // namespace
}  // namespace pyext::commands
