#include "commands/build/build_folder.hpp"

#include <gtest/gtest.h>
#include <sys/resource.h>

#include "commands/build/package_files.hpp"
#include "commands/build/script_copy.hpp"
#include "commands/build/state_place.hpp"
#include "commands/copy/source_copy.hpp"
#include "support/scratch.hpp"

namespace pyext::commands {
namespace {

/// Each `BuildState` stands for one run.
class StoredBuildState : public ::testing::Test {
protected:
    [[nodiscard]] BuildState next_run() const { return {scratch.path() + "/lib", scratch.path()}; }

    void build(const Strings& names) const {
        BuildState state = next_run();
        state.claim("py", names);
        for (const std::string& name : names) {
            scratch.write("lib/" + name, "built");
        }
        state.settle("py");
    }

    testing::Scratch scratch;
};

TEST_F(StoredBuildState, TakesBackOnlyItsOwnUnchangedFiles) {
    build({"keep.py", "old/gone\n.py", "edited.py"});
    scratch.write("lib/edited.py", "the script's version");
    scratch.write("lib/foreign.py");
    build({"keep.py"});
    EXPECT_FALSE(os::exists("lib/old"));
    for (const char* name : {"lib/keep.py", "lib/edited.py", "lib/foreign.py"}) {
        EXPECT_TRUE(os::exists(name)) << name;
    }
}

TEST_F(StoredBuildState, LeavesOtherOwnersAlone) {
    build({"a.py"});
    next_run().settle("ext");
    EXPECT_TRUE(os::exists("lib/a.py"));
}

TEST_F(StoredBuildState, AFileAndAFolderCanChangePlaces) {
    build({"a", "b/c"});
    build({"a/c", "b"});
    EXPECT_TRUE(os::is_file("lib/a/c"));
    EXPECT_TRUE(os::is_file("lib/b"));
}

TEST_F(StoredBuildState, DamageCostsOnlyTheFilesWithoutARecord) {
    build({"a.py", "b.py"});
    const std::string state = state_file_for(scratch.path(), "lib");
    os::write_file(state, text::replace(os::read_file(state), "a.py", "x.py"));
    static_cast<void>(next_run());
    EXPECT_FALSE(os::exists("lib/a.py"));
    EXPECT_TRUE(os::exists("lib/b.py"));
}

TEST(StateFile, EveryTruncationIsNoticed) {
    const std::string whole = encode_state({{"a.py", {"py", 1, 2}}, {"b\n.py", {"py", 3, 4}}});
    for (std::size_t size = 0; size < whole.size(); ++size) {
        EXPECT_FALSE(decode_state(whole.substr(0, size)).is_whole) << size;
    }
    EXPECT_TRUE(decode_state(whole).is_whole);
    EXPECT_TRUE(decode_state(whole + encode_record("c.py", {"py"}).substr(0, 9)).is_whole);
}

TEST(StateFile, VersionOneStillOpens) {
    using namespace std::string_literals;
    const StoredState state =
        decode_state("pyext build state 1\n3005842844 build_py 5 7 a b.py\0"s);
    EXPECT_TRUE(state.is_whole);
    EXPECT_EQ(state.files.at("a b.py").size, 5);
}

TEST(CopyFile, ACopyThatWasCutShortIsNotUpToDate) {
    const testing::Scratch scratch;
    scratch.write("source", std::string(10'000, 'x'));
    const auto die_halfway = [] {
        const rlimit small{100, 100};
        ::setrlimit(RLIMIT_FSIZE, &small);
        copy_file({"source", "target"}, {});
    };
    EXPECT_EXIT(die_halfway(), ::testing::KilledBySignal(SIGXFSZ), "");
    EXPECT_TRUE(copy_file({"source", "target", CopyWhen::newer}, {.keep_mode = false}));
    EXPECT_EQ(os::status("target").size, 10'000);
    EXPECT_EQ(os::status("target").mode, os::status("source").mode);
}

TEST(CopyFile, ReplacesTheTargetInsteadOfWritingThroughIt) {
    const testing::Scratch scratch;
    scratch.write("source", "new", 0555);
    scratch.write("other", "old");
    ASSERT_EQ(::link("other", "target"), 0);
    EXPECT_TRUE(copy_file({"source", "target"}, {.make_writable = true}));
    EXPECT_EQ(os::read_file("other"), "old");
    EXPECT_EQ(os::status("target").mode, os::status("source").mode | 0200U);
    EXPECT_EQ(os::status("target").modified_ns, os::status("source").modified_ns);
    EXPECT_FALSE(copy_file({"source", "target", CopyWhen::newer}, {}));
}

TEST(CopyFile, CopiesManyFoldersAndNamesAFailure) {
    const testing::Scratch scratch;
    scratch.write("source", "x");
    std::vector<Copy> copies(200);
    for (std::size_t index = 0; index < copies.size(); ++index) {
        copies[index] = {"source",
                         "out/" + std::to_string(index % 20) + "/" + std::to_string(index)};
    }
    copy_files(copies, {});
    EXPECT_EQ(project::glob("out/*/*").size(), copies.size());
    EXPECT_EQ(testing::error_of([] { copy_files({{"absent", "out/y"}}, {}); }),
              "cannot copy 'absent': No such file or directory");
}

TEST(PackageFiles, DataGoesToTheNearestPackage) {
    const ManifestData data =
        assign_manifest_data({"a/m.py", "a/not-a-module.py", "a/b/x.txt", "a/c/d/y.py", "README"},
                             {{"a", "a"}, {"a/b", "a.b"}});
    EXPECT_EQ(data.files.at("a"), (Strings{"a/not-a-module.py", "a/c/d/y.py"}));
    EXPECT_EQ(data.files.at("a.b"), Strings{"a/b/x.txt"});
    EXPECT_EQ(data.unlisted_packages, Strings{"a.c.d"});
}

TEST(ScriptCopy, FindsThePythonInAShebang) {
    EXPECT_EQ(python_shebang_arguments("#!/opt/python/bin/env python3.11 -u"), " -u");
    EXPECT_EQ(python_shebang_arguments("#!python"), "");
    EXPECT_FALSE(python_shebang_arguments("#!/usr/bin/pythonw"));
    EXPECT_FALSE(python_shebang_arguments("# python"));
}

TEST(SourceCopy, KeepsSourcesAndLeavesBuildOutput) {
    const testing::Scratch scratch;
    for (const char* name :
         {"outside", "p/build/tool.py", "p/build/lib/old.py", "p/env/pyvenv.cfg"}) {
        scratch.write(name, name);
    }
    ASSERT_EQ(::symlink("../outside", "p/link"), 0);
    const Mirror mirror{.root = path::real("p"), .top = path::real("work")};
    static_cast<void>(copy_project(mirror, {.leftovers = Leftovers::dropped}));
    const std::string copy = mirror.of(mirror.root);
    EXPECT_EQ(project::glob(copy + "/*/*"), Strings{copy + "/build/tool.py"});
    EXPECT_EQ(os::read_link(copy + "/link"), "../outside");
    EXPECT_EQ(os::read_file(copy + "/link"), "outside");
}

}  // namespace
}  // namespace pyext::commands
