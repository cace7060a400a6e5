#include "project/setup_cfg/setup_cfg.hpp"

#include <gmock/gmock.h>

#include "project/config/config_files.hpp"
#include "support/scratch.hpp"

namespace pyext::project {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class SetupCfg : public ::testing::Test {
protected:
    CfgValue convert(const std::string& section, const std::string& key, const std::string& value) {
        scratch.write("setup.cfg", "[" + section + "]\n\n" + key + " = x\n");
        return convert_cfg_option({"setup.cfg", section, key, value}, context);
    }
    std::string refusal(const std::string& section, const std::string& key,
                        const std::string& value) {
        return testing::error_of([&] { convert(section, key, value); });
    }

    testing::Scratch scratch;
    ConfigContext context;
};

TEST_F(SetupCfg, SplitsListsAtLinesOrElseAtCommas) {
    EXPECT_THAT(convert("metadata", "keywords", "a, b,").value.texts(), ElementsAre("a", "b"));
    EXPECT_THAT(convert("metadata", "platform", "\na, b\nc").value.texts(),
                ElementsAre("a, b", "c"));
    EXPECT_THAT(convert("options", "install_requires", "a>=1,<2; b").value.texts(),
                ElementsAre("a>=1,<2", "b"));
}

TEST_F(SetupCfg, MarksOnlySomeKeysAsStatic) {
    EXPECT_TRUE(convert("metadata", "home_page", "u").value.is_static);
    EXPECT_FALSE(convert("metadata", "download_url", "u").value.is_static);
}

TEST_F(SetupCfg, ReadsFilesAndRemembersTheirNames) {
    scratch.write("A", "\xef\xbb\xbfone\r\n");
    scratch.write("B", "two");
    EXPECT_EQ(convert("metadata", "long_description", "file: A, gone, B").value.text, "one\n\ntwo");
    EXPECT_THAT(context.referenced_files, ElementsAre("A", "gone", "B"));
    ASSERT_EQ(context.notices.size(), 1);
    EXPECT_EQ(context.notices[0].line, 3);
}

TEST_F(SetupCfg, ReadsNothingOutsideTheProject) {
    scratch.write("secret");
    scratch.write("project/setup.py");
    context.root = "project";
    EXPECT_THAT(refusal("metadata", "description", "file: ../secret"),
                HasSubstr("outside the project"));
}

TEST_F(SetupCfg, LimitsTheTextOfAllFilesTogether) {
    scratch.write("big", std::string(std::size_t{1} << 20U, 'x'));
    EXPECT_THAT(refusal("metadata", "classifiers", "file: big, big, big"),
                HasSubstr("big: the text is past the limit of 2 MiB"));
    EXPECT_EQ(refusal("metadata", "long_description", "file: big, big, big"), "");
}

TEST_F(SetupCfg, LeavesCodeToTheInterpreter) {
    EXPECT_EQ(convert("metadata", "version", "attr: a.v").step, CfgDirective::read_version);
    EXPECT_EQ(convert("options", "packages", "\nfind_namespace:").step,
              CfgDirective::find_namespace_packages);
    EXPECT_EQ(convert("options", "cmdclass", "b = m.B").value["b"].text, "m.B");
}

TEST_F(SetupCfg, NamesTheFileLineAndKey) {
    EXPECT_EQ(refusal("metadata", "project_urls", "Docs"),
              "setup.cfg:3: [metadata] project_urls: expected 'name = value', not 'Docs'");
    EXPECT_THAT(refusal("options", "install_requires", "a; os_name == 'nt'"),
                HasSubstr("second requirement"));
    EXPECT_THAT(testing::error_of(
                    [&] { return convert_cfg_section("options.extra_require", {}, context); }),
                HasSubstr("did you mean [options.extras_require]?"));
}

TEST_F(SetupCfg, RespellsOnlyItsOwnKeys) {
    EXPECT_EQ(modern_cfg_key("metadata", "Author-Email"), "author_email");
    EXPECT_EQ(modern_cfg_key("options.extras_require", "My-Extra"), "My-Extra");
}

TEST_F(SetupCfg, FindsLicenceFilesInTheOrderOfThePatterns) {
    for (const char* name :
         {"AUTHORS", "LICENSE.b", "LICENCE.a", "LICENSE~", "NOTICE/x", "docs/deep/L.txt"}) {
        scratch.write(name);
    }
    EXPECT_THAT(find_license_files(std::nullopt, context),
                ElementsAre("LICENCE.a", "LICENSE.b", "AUTHORS"));
    EXPECT_THAT(find_license_files(Strings{"**/L.txt", "AUTHORS", "A*"}, context),
                ElementsAre("docs/deep/L.txt", "AUTHORS"));
    EXPECT_TRUE(context.notices.empty());
    EXPECT_THAT(testing::error_of([&] { return find_license_files(Strings{"/etc/*"}, context); }),
                HasSubstr("must be relative"));
}

}  // namespace
}  // namespace pyext::project
