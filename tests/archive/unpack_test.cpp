#include "archive/unpack.hpp"

#include <gtest/gtest.h>

#include <vector>

#include "archive/tar_header.hpp"
#include "archive/tree_archive.hpp"
#include "os/text.hpp"
#include "support/scratch.hpp"

namespace pyext::archive {
namespace {

class Unpack : public ::testing::Test {
protected:
    /// The error from unpacking a tar of these members, which have no content.
    [[nodiscard]] std::string refusal(const std::vector<TarMember>& members,
                                      const UnpackLimits& limits = {}) const {
        std::string bytes;
        for (const TarMember& member : members) {
            bytes += tar_header(member);
        }
        scratch.write("in.tar", bytes + tar_ending(bytes.size()));
        os::remove_tree("out");
        os::make_directories("out");
        return testing::error_of([&] { unpack_sdist("in.tar", "out", limits); });
    }

    static TarMember link(const char* name, const char* target) {
        return {.name = name, .type = TarType::symlink, .link_target = target};
    }

    testing::Scratch scratch;
};

TEST_F(Unpack, ReadsBackWhatTheWritersWrote) {
    const Strings names = {"p/plain", "p/" + std::string(200, 'n'), "p/caf\u00e9"};
    for (const std::string& name : names) {
        scratch.write(name, name, 0700);
    }
    write_tree_as_tar("p.tar.gz", "p", default_level);
    write_tree_as_zip("p.zip", "p", {});
    for (const std::string format : {"tar.gz", "zip"}) {
        EXPECT_EQ(unpack_sdist("p." + format, format), format + "/p");
        for (const std::string& name : names) {
            EXPECT_EQ(os::read_file_if_present(path::join(format, name)), name) << format;
            EXPECT_TRUE(os::is_executable_file(path::join(format, name)));
        }
    }
}

TEST_F(Unpack, KeepsTheBytesOfATarsNames) {
    for (const std::string name : {"the\u0301", "latin\xe9"}) {
        EXPECT_EQ(refusal({{.name = name}}), "");
        EXPECT_TRUE(os::is_file("out/" + name));
    }
}

TEST_F(Unpack, RefusesWhatWouldLandOutside) {
    EXPECT_EQ(
        refusal({{.name = "p/../../escaped"}}),
        "in.tar: refused, because its member 'p/../../escaped' would land outside the folder");
    EXPECT_NE(refusal({{.name = scratch.path() + "/escaped"}}), "");
    EXPECT_NE(refusal({link("p/up", "../.."), {.name = "p/up/escaped"}}), "");
    EXPECT_NE(refusal({link("p/top", ".."), link("p/up", "top/..")}), "");
    EXPECT_NE(refusal({link("p/top", ".."), link("p/top/up", "..")}), "");
    EXPECT_FALSE(os::exists("escaped"));
    EXPECT_EQ(refusal({{.name = "p/a"}, link("p/docs/a", "../a"), link("p/loop", "loop")}), "");
    EXPECT_TRUE(os::is_file("out/p/docs/a"));
}

TEST_F(Unpack, RefusesPastTheLimitsBeforeWriting) {
    EXPECT_EQ(refusal({{.name = "a", .size = std::uint64_t{9} << 30U}}),
              "in.tar: refused, because it unpacks to more than the limit of 4096 MiB");
    EXPECT_EQ(refusal({{.name = "a"}, {.name = "b"}, {.name = "c"}}, {.members = 2}),
              "in.tar: refused, because it has more than the limit of 2 members");
    EXPECT_TRUE(os::list_directory("out").empty());
    EXPECT_TRUE(
        text::contains(refusal({{.name = "a/b/c"}}, {.depth = 1}), "deeper than the limit"));
}

TEST_F(Unpack, CountsImpliedFoldersAndTheBytesOfNames) {
    EXPECT_EQ(refusal({{.name = "a/b/c/d"}}, {.members = 2}),
              "in.tar: refused, because it has more than the limit of 2 folders");
    EXPECT_TRUE(
        text::contains(refusal({link("a", "target")}, {.name_bytes = 6}), "its names take"));
    EXPECT_TRUE(
        text::contains(refusal({{.name = std::string(5000, 'n')}}), "longer than any path"));
}

TEST_F(Unpack, NamesADamagedArchive) {
    EXPECT_TRUE(refusal({{.name = "a", .size = 100'000}}).starts_with("in.tar: cannot be read"));
}

}  // namespace
}  // namespace pyext::archive
