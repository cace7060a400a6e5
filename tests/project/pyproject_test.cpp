#include "project/pyproject/pyproject.hpp"

#include <gmock/gmock.h>

#include "project/pyproject/toml_reader.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view minimal_project = "[project]\nname = 'n'\nversion = '1'\n";

ConfigValue document_with(std::string_view more) {
    return parse_toml(std::string(minimal_project).append(more), "p.toml");
}

std::string validation_error(std::string_view more) {
    ConfigContext context;
    return testing::error_of([&] { validate_pyproject(document_with(more), "p.toml", context); });
}

Strings keys_of(const ConfigValue& table) {
    Strings keys;
    for (const ConfigValue& member : table.items) {
        keys.push_back(member.key);
    }
    return keys;
}

TEST(Toml, KeepsTheOrderOfTheFile) {
    const ConfigValue root = parse_toml("z = {b = 1, a = 2}\n[m.x]\n[c]\n[m]\ny.k = 1\n", "f");
    EXPECT_THAT(keys_of(root), ElementsAre("z", "m", "c"));
    EXPECT_THAT(keys_of(root["z"]), ElementsAre("b", "a"));
    EXPECT_THAT(keys_of(root["m"]), ElementsAre("x", "y"));
}

TEST(Toml, RefusesDeepNestingButNotDotsInStrings) {
    std::string dotted = "a";
    for (int part = 0; part < 100'000; ++part) {
        dotted += ".a";
    }
    const auto error = [](const std::string& source) {
        return testing::error_of([&] { return parse_toml(source, "f"); });
    };
    EXPECT_EQ(error("\n[" + dotted + "]"), "f:2: tables and arrays nest more than 64 deep");
    EXPECT_THAT(error("a = " + std::string(100'000, '[')), HasSubstr("f:1: "));
    EXPECT_EQ(error("a = \"\"\"\\\"\"\"" + dotted + "\"\"\"\"\nb = '' # " + dotted), "");
}

TEST(Toml, SurvivesWhatTheLibraryAssumesAway) {
    EXPECT_EQ(parse_toml("a = \"\"\"x \\\n  é\"\"\"", "f")["a"].text, "x é");
    for (const char* source : {"[,a]", "é = 1", "a = [1,}"}) {
        EXPECT_THAT(testing::error_of([&] { return parse_toml(source, "f"); }),
                    HasSubstr("f:1: invalid TOML"));
    }
}

TEST(Pyproject, NamesTheLineAndKeyOfEachFault) {
    EXPECT_EQ(validation_error("licence = 'MIT'"),
              "p.toml:4: project.licence: there is no such key\n  hint: did you mean 'license'?");
    EXPECT_EQ(validation_error("keywords = 'a'"),
              "p.toml:4: project.keywords: must be an array, not a string");
    EXPECT_EQ(validation_error("readme = {file = 'R'}"),
              "p.toml:4: project.readme: the key 'content-type' is missing");
    EXPECT_EQ(validation_error("dynamic = ['version']"),
              "p.toml:3: project.version: is given and also listed in project.dynamic");
    EXPECT_THAT(validation_error("dependencies = [\n'a',\n'b c',\n]"),
                HasSubstr("p.toml:6: project.dependencies: invalid requirement 'b c'"));
    EXPECT_THAT(validation_error("[tool.setuptools]\npy_modules = []"),
                HasSubstr("did you mean 'py-modules'?"));
    EXPECT_THAT(validation_error("[project.scripts]\n\"a\\nb\" = 'm:f'"),
                HasSubstr("p.toml:5: project.scripts: 'a\\nb' is not"));
    EXPECT_EQ(validation_error("[tool.other]\nanything = 1"), "");
}

TEST(Pyproject, TurnsPeopleAndScriptsIntoAttributes) {
    ConfigContext context;
    const ConfigValue attributes = project_attributes(document_with(R"(
        authors = [{name = 'J. "D"', email = 'j@x.org'}, {name = 'Plain'}, {email = 'e@x.org'}]
        scripts = {run = 'm:f'})")["project"],
                                                      {}, context);
    EXPECT_EQ(attributes["author"].text, "Plain");
    EXPECT_EQ(attributes["author_email"].text, R"("J. \"D\"" <j@x.org>, e@x.org)");
    EXPECT_TRUE(attributes["author"].is_static);
    EXPECT_THAT(attributes["entry_points"]["console_scripts"].texts(), ElementsAre("run = m:f"));
}

TEST(Pyproject, DropsWhatTheScriptGaveUnlessItIsDynamic) {
    ConfigContext context;
    const ConfigValue attributes = project_attributes(
        document_with("dynamic = ['keywords']")["project"], {"keywords", "dependencies"}, context);
    EXPECT_THAT(keys_of(attributes), ElementsAre("name", "version", "install_requires"));
    EXPECT_EQ(context.notices.size(), 1);
}

TEST(Pyproject, ReadsDynamicFieldsFromFiles) {
    const testing::Scratch scratch;
    scratch.write("r.txt", "# why\na >= 1\n");
    const ConfigValue document = parse_toml(R"(
        project.dynamic = ['version', 'dependencies', 'readme']
        directives = {version.attr = 'm.v', dependencies.file = ['r.txt']})",
                                            "f");
    ConfigContext context;
    const DynamicFields fields =
        read_dynamic_fields(document["project"], document["directives"], context);
    EXPECT_THAT(fields.values["dependencies"].texts(), ElementsAre("a>=1"));
    EXPECT_EQ(fields.version_attribute, "m.v");
    EXPECT_THAT(fields.left_to_script, ElementsAre("readme"));
}

}  // namespace
}  // namespace pyext::project
