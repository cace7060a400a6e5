#include <gtest/gtest.h>

#include "repair/c_api.hpp"
#include "repair/causes.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/evidence.hpp"
#include "repair/table.hpp"

namespace pyext::repair {
namespace {

std::string repair_for(Strings argv, std::string_view errors) {
    extend(argv, {"-o", "m.o"});
    const auto next = next_compile_repair(argv, errors, {}, {});
    return next ? name_of(next->id) + " " + next->flags : "";
}

TEST(CompileRepairs, SuitTheLanguageAndTheStandard) {
    const std::string error = "m.c:3:13: error: 'bool' cannot be defined via 'typedef'\n";
    EXPECT_EQ(repair_for({"gcc", "-c", "m.c"}, error), "c23 -std=gnu17");
    EXPECT_EQ(repair_for({"gcc", "-std=c23", "-c", "m.c"}, error), "");
    EXPECT_EQ(
        repair_for({"g++", "-c", "m.cpp"}, "m.cpp:1:1: error: 'uint8_t' does not name a type\n"),
        "missing-include -includecstdint");
}

TEST(Causes, NameTheLastPythonThatHadTheFunction) {
    const std::string error =
        "m.c:7:5: error: implicit declaration of function 'PyEval_CallObject' "
        "[-Wimplicit-function-declaration]\n";
    EXPECT_EQ(cause_of_compile("m.c", error, 14).value_or(Cause{}).newest_python, 12);
    EXPECT_FALSE(cause_of_compile("m.c", error, 12));
}

TEST(Reading, FindsRemovalsByWholeNames) {
    EXPECT_EQ(removal_in_line("Py_TYPE(&T) = &PyType_Type;").value_or(ApiRemoval{}).python, 11);
    EXPECT_FALSE(removal_in_line("if (Py_TYPE(x) == &T) My_PyEval_CallObject(x);"));
    EXPECT_EQ(repair_for_script_line("f = open(name, 'rU')"), Applied{Id::open_mode});
    EXPECT_FALSE(repair_for_script_line("from collections.abc import Mapping"));
}

TEST(Evidence, SurvivesAnyText) {
    const Evidence seen{Evidence::Kind::command, "a\tb", "c\nd", {{Id::c23, "m.c", "-std=gnu17"}}};
    const std::vector<Evidence> read = evidence_in(ipc::Entries(
        {{ipc::Topic::evidence, {"99", "", ""}}, {ipc::Topic::evidence, seen.fields()}}));
    ASSERT_EQ(read.size(), 1);
    EXPECT_EQ(std::tie(read[0].subject, read[0].text, read[0].repairs),
              std::tie(seen.subject, seen.text, seen.repairs));
}

}  // namespace
}  // namespace pyext::repair
