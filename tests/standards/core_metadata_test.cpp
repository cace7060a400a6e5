#include "standards/core_metadata.hpp"

#include <gmock/gmock.h>

#include "standards/entry_points.hpp"
#include "standards/license_expression.hpp"
#include "support/scratch.hpp"

namespace pyext::standards {
namespace {

using ::testing::ElementsAre;
using testing::error_of;
using ::testing::HasSubstr;

Dependencies sample_dependencies() {
    const auto parse = Requirement::parse;
    return {
        .required = {parse("a>=1"), parse("b; os_name=='nt'")},
        .extras = {{"My_Tests", {parse("c; os_name=='a' or os_name=='b'"), parse("d"), parse("D")}},
                   {"My_Tests:python_version<'3'", {parse("e")}},
                   {"empty", {}}}};
}

TEST(CoreMetadata, ListsFieldsThenRequirementsThenDynamicOnes) {
    const CoreMetadata metadata{
        .fields = {{"name", {"n"}},
                   {"license", {"one\ntwo\n"}},
                   {"keywords", {"k", "l"}},
                   {"author", {""}},
                   {"license_files", {"./a/../COPYING", "../up/NOTICE"}},
                   {"long_description", {"body"}}},
        .dependencies = {.required = {Requirement::parse("a")}, .extras = {}},
        .dynamic = {"description", "license_expression", "license_files", "url", "version"}};
    EXPECT_EQ(render_core_metadata(metadata),
              "Name: n\nAuthor: \nLicense: one\n        two\n        \nKeywords: k,l\n"
              "License-File: COPYING\nLicense-File: NOTICE\nRequires-Dist: a\nDynamic: home-page\n"
              "Dynamic: license-file\nDynamic: license-expression\nDynamic: summary\n\nbody\n");
}

TEST(CoreMetadata, KeepsALineBreakInsideItsField) {
    const std::string written =
        render_core_metadata({.fields = {{"author", {"A\nRequires-Dist: evil\n\nB\n"}},
                                         {"description", {"one\rName: x"}},
                                         {"url", {"u\n v"}}}});
    EXPECT_EQ(written,
              "Summary: one\r        Name: x\nHome-page: u\n v\n"
              "Author: A\n        Requires-Dist: evil\n        \n        B\n");
    EXPECT_FALSE(parse_core_metadata(written).contains("install_requires"));
}

TEST(CoreMetadata, ReadsBackWhatWasWritten) {
    const MetadataFields fields = {{"name", {"n"}},
                                   {"license", {"one\n  two\nthree"}},
                                   {"keywords", {"k", "l"}},
                                   {"classifiers", {"A :: B", "C"}},
                                   {"long_description", {"Title: x\n\ntext"}}};
    EXPECT_EQ(parse_core_metadata(render_core_metadata({.fields = fields})), fields);
    EXPECT_TRUE(parse_core_metadata("Author: UNKNOWN\n\nUNKNOWN\n").empty());
}

TEST(Dependencies, PutExtrasIntoMarkers) {
    EXPECT_EQ(render_dependency_fields(sample_dependencies()), R"(Requires-Dist: a>=1
Requires-Dist: b; os_name == "nt"
Provides-Extra: my-tests
Requires-Dist: c; (os_name == "a" or os_name == "b") and extra == "my-tests"
Requires-Dist: d; extra == "my-tests"
Requires-Dist: D; extra == "my-tests"
Requires-Dist: e; python_version < "3" and extra == "my-tests"
Provides-Extra: empty
)");
}

TEST(Dependencies, PutMarkersIntoSectionHeaders) {
    EXPECT_EQ(render_requires_txt(sample_dependencies()),
              "a>=1\n\n[:os_name == \"nt\"]\nb\n\n[My_Tests]\nd\n\n"
              "[My_Tests:os_name == \"a\" or os_name == "
              "\"b\"]\nc\n\n[My_Tests:python_version<'3']\ne\n\n[empty]\n");
    EXPECT_THAT(requires_txt_as_requires_dist("a\n[x:os_name=='nt']\nb\n"),
                ElementsAre("a", R"(b; os_name == "nt" and extra == "x")"));
}

TEST(EntryPoints, AreSortedByGroupAndName) {
    EXPECT_EQ(render_entry_points(parse_entry_points(
                  "stray\n[z]\nb=m:f [x]\n# c\na = m\n[y]\n'q' = m : f", Malformed::reject)),
              "[y]\n'q' = m : f\n\n[z]\na = m\nb = m:f [x]\n");
}

TEST(EntryPoints, RefuseRepeatsAndMalformedLines) {
    const auto render = [](const char* lines, const char* group) {
        return error_of(
            [&] { render_entry_points(parse_entry_points(lines, Malformed::reject, group)); });
    };
    EXPECT_THAT(render("a=m\na=n", "g"), HasSubstr("the group 'g' has it twice"));
    EXPECT_THAT(render("a = my-module:f", "g"), HasSubstr("invalid entry point 'a = my-module:f'"));
    EXPECT_THAT(render("a=m", "g]\n[h"), HasSubstr("must fit on one line"));
    EXPECT_EQ(parse_entry_points("[g]\nbroken\na=m", Malformed::skip).size(), 1);
}

TEST(LicenseExpression, GetsTheListedSpellings) {
    EXPECT_EQ(canonical_license_expression(
                  "mit or( gpl-2.0+ with classpath-exception-2.0 AND licenseref-Mine)"),
              "MIT OR (GPL-2.0+ WITH Classpath-exception-2.0 AND LicenseRef-Mine)");
    for (const char* written :
         {"", "BSD", "MIT MIT", "(MIT", "MIT)", "MIT OR", "MIT WITH MIT", "()", "LicenseRef-a_b"}) {
        EXPECT_THROW(canonical_license_expression(written), Error) << written;
    }
}

}  // namespace
}  // namespace pyext::standards
