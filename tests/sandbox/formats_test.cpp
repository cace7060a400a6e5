#include <gtest/gtest.h>

#include "sandbox/policy/limits.hpp"
#include "sandbox/results.hpp"
#include "sandbox/supervisor/relay.hpp"

namespace pyext::sandbox {
namespace {

TEST(TerminalFilter, GivesTheSameResultWhereverTheInputIsCut) {
    const std::string input = "\x1b[1;31mé\x1b[K\t\x1b]52;c;eA==\a \x1b[6n \xc2\x9b \xff\r\n";
    const std::string shown = TerminalFilter().pass(input);
    EXPECT_EQ(shown, "\x1b[1;31mé\x1b[K\t\\x1b]52;c;eA==\\x07 \\x1b[6n \\xc2\\x9b \\xff\r\n");
    for (std::size_t cut = 0; cut < input.size(); ++cut) {
        TerminalFilter filter;
        const std::string start = filter.pass(input.substr(0, cut));
        EXPECT_EQ(start + filter.pass(input.substr(cut)), shown) << cut;
    }
}

TEST(Results, OnlyPlainArchiveNamesPass) {
    for (const char* const name :
         {"a-1.0-py3-none-any.whl", "a_b-1!2+c-7-cp311-abi3-linux_x86_64.whl", "a-1.0.tar.gz",
          "a-b-1.zip"}) {
        EXPECT_TRUE(is_archive_name(name)) << name;
    }
    for (const char* const name : {"", "a.whl", "a-1.whl", "data.zip", ".a-1.zip", "-a-1.tar.gz",
                                   "a-1\n.tar.gz", "a b-1.zip", "a-1.pth"}) {
        EXPECT_FALSE(is_archive_name(name)) << name;
    }
}

}  // namespace
}  // namespace pyext::sandbox
