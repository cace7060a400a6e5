#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <csignal>
#include <map>

#include "os/file_search.hpp"
#include "os/sha256.hpp"
#include "os/temporary.hpp"
#include "support/scratch.hpp"

namespace pyext::os {

using testing::error_of;
using ::testing::HasSubstr;
using testing::Scratch;

TEST(Files, MentionsAreFoundAcrossBlocks) {
    const Scratch scratch;
    for (std::size_t offset = (96 << 10) - 8; offset < (96 << 10) + 2; ++offset) {
        scratch.write("big", std::string(offset, '.') + "/folder");
        EXPECT_TRUE(file_mentions("big", {"absent", "/folder"}));
        EXPECT_FALSE(file_mentions("big", {"/folders"}));
    }
}

TEST(Files, ListsTypesThroughLinks) {
    const Scratch scratch;
    scratch.write("folder/file");
    ASSERT_EQ(::symlink("folder", "link"), 0);
    ASSERT_EQ(::symlink("absent", "dangling"), 0);
    std::map<std::string, std::pair<FileType, bool>> found;
    for (const DirectoryEntry& entry : list_directory("")) {
        found[entry.name] = {entry.type, entry.is_symlink};
    }
    EXPECT_EQ(found, (decltype(found){{"folder", {FileType::directory, false}},
                                      {"link", {FileType::directory, true}},
                                      {"dangling", {FileType::missing, true}}}));
}

TEST(Files, NamesThePathThatFailed) {
    const Scratch scratch;
    scratch.write("file");
    EXPECT_EQ(error_of([] { (void)read_file("absent"); }),
              "cannot read 'absent': No such file or directory");
    EXPECT_THAT(error_of([] { make_directories("file/below"); }), HasSubstr("'file/below'"));
    EXPECT_FALSE(read_file_if_present("absent"));
}

TEST(Files, MakesFoldersUnlessSomethingIsInTheWay) {
    const Scratch scratch;
    for (const char* const folder : {"", "/", ".", "a/b/", "a/b", "a/./c/.", "d/../e//f"}) {
        make_directories(folder);
    }
    EXPECT_TRUE(is_directory("a/b") && is_directory("a/c") && is_directory("e/f"));
    scratch.write("file");
    ASSERT_EQ(::symlink("absent", "dangling"), 0);
    EXPECT_THAT(error_of([] { make_directories("file"); }), HasSubstr("'file'"));
    EXPECT_THAT(error_of([] { make_directories("dangling/a/b"); }), HasSubstr("'dangling':"));
}

TEST(Files, RefusesTextThatIsHugeOrNotAFile) {
    const Scratch scratch;
    scratch.write("huge");
    ASSERT_EQ(::truncate("huge", max_text_file_size + 1), 0);
    ASSERT_EQ(::mkfifo("fifo", 0600), 0);
    EXPECT_THAT(error_of([] { (void)read_text("huge"); }), HasSubstr("limit of 64 MiB"));
    EXPECT_THAT(error_of([] { (void)read_text("fifo"); }), HasSubstr("not a regular file"));
}

TEST(Files, RemovesATreeButNotWhatItLinksTo) {
    const Scratch scratch;
    scratch.write("kept/file");
    make_directories("tree/a/b");
    ASSERT_EQ(::symlink("../kept", "tree/link"), 0);
    remove_tree("tree");
    remove_tree("tree");
    EXPECT_FALSE(exists("tree"));
    EXPECT_TRUE(is_file("kept/file"));
}

TEST(PendingFile, LeavesTheOldFileUntilCommitted) {
    const Scratch scratch;
    scratch.write("target", "old");
    {
        const PendingFile abandoned("target");
        abandoned.file().write_all("partial");
    }
    EXPECT_EQ(read_file("target"), "old");
    publish_file("target", "new");
    EXPECT_EQ(read_file("target"), "new");
    EXPECT_EQ(list_directory(".").size(), 1U);
}

TEST(TemporaryDirectory, TheNextComerRemovesWhatAKilledProcessLeft) {
    // Not a Scratch, whose own lock would serve for everything in it.
    const std::string parent = ::testing::TempDir() + "parent-" + random_name();
    make_directories(parent + "/pyext-notes.tmp");
    const TemporaryDirectory living(parent);
    const auto die = [&] {
        const TemporaryDirectory left(parent, TemporaryDirectory::Name::hidden);
        write_file(path::join(left.path(), "file"), "");
        static_cast<void>(std::raise(SIGKILL));
    };
    EXPECT_EXIT(die(), ::testing::KilledBySignal(SIGKILL), "");
    EXPECT_EQ(list_names(parent).size(), 3);
    // A process looks only when it comes to a place, and not for each folder that it makes there.
    static_cast<void>(TemporaryDirectory(::testing::TempDir()));
    static_cast<void>(TemporaryDirectory(parent));
    EXPECT_EQ(list_names(parent).size(), 2);
    EXPECT_TRUE(is_directory(living.path()));
    remove_tree(parent);
}

TEST(Files, AFolderThatCannotBeListedForWantOfDescriptorsIsNotEmpty) {
    rlimit before{};
    ::getrlimit(RLIMIT_NOFILE, &before);
    const rlimit none{0, before.rlim_max};
    ::setrlimit(RLIMIT_NOFILE, &none);
    const std::string error = testing::error_of([] { return list_directory("/"); });
    ::setrlimit(RLIMIT_NOFILE, &before);
    EXPECT_EQ(error, "cannot list '/': Too many open files");
}

TEST(Sha256, HashesFilesAndCopies) {
    const Scratch scratch;
    scratch.write("original", "abc");
    copy_contents(Descriptor::open("original", O_RDONLY),
                  Descriptor::open("copy", O_WRONLY | O_CREAT));
    EXPECT_EQ(to_hex(sha256_of_file("copy")),
              "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

}  // namespace pyext::os
