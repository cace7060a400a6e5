#include <gtest/gtest.h>

#include <algorithm>

#include "exec/cache/entries.hpp"
#include "exec/cache/key.hpp"
#include "exec/progress/step.hpp"
#include "os/machine.hpp"
#include "store/digest.hpp"
#include "store/local_store.hpp"
#include "support/scratch.hpp"

namespace pyext::exec {
namespace {

class Stored : public ::testing::Test {
protected:
    InputSnapshot snapshot_in(const std::string& folder, bool is_portable = false) {
        const std::string directory = path::join(scratch.path(), folder);
        scratch.write(folder + "/a.c", "int a;");
        return {
            context = std::make_shared<Context>(Context{.directory = directory,
                                                        .options = {.portable_paths = is_portable},
                                                        .build_folder = directory}),
            digests};
    }

    /// FOLDER in `command` stands for the folder's path.
    Key key_in(const std::string& folder, std::string_view command, bool is_portable = false) {
        InputSnapshot snapshot = snapshot_in(folder, is_portable);
        return {ParsedCommand(
                    {text::split(text::replace(command, "FOLDER", context->directory)), context}),
                snapshot};
    }

    bool is_shared(std::string_view command, bool is_portable) {
        return key_in("one", command, is_portable).digest ==
               key_in("two", command, is_portable).digest;
    }

    testing::Scratch scratch;
    DigestCache digests;
    std::shared_ptr<const Context> context;
};

TEST_F(Stored, FolderIsInTheKeyWhereItCanReachTheOutput) {
    EXPECT_TRUE(is_shared("gcc -c a.c -o FOLDER/a.o", false));
    EXPECT_TRUE(is_shared("gcc -g -g0 -c a.c -o a.o", false));
    EXPECT_FALSE(is_shared("gcc -g -c a.c -o a.o", false));
    EXPECT_TRUE(is_shared("gcc -g -IFOLDER/inc -c FOLDER/a.c -o a.o", true));
    EXPECT_FALSE(is_shared("gcc -DHERE=FOLDER -c a.c -o a.o", true));
    EXPECT_FALSE(is_shared("gcc -flto -c a.c -o a.o", true));
    EXPECT_FALSE(is_shared("gcc -g -ffile-prefix-map=/=/x -c a.c -o a.o", true));
    EXPECT_FALSE(is_shared("gcc -shared a.o -Wl,-rpath,FOLDER -o a.so", true));
}

TEST_F(Stored, NativeCodeIsKeyedByTheProcessor) {
    const std::string here = "processor " + store::digest_of(os::processor_identity());
    const Key key = key_in("one", "gcc -march=native -c a.c -o a.o");
    ASSERT_TRUE(text::is_among(here, key.lines));
    EXPECT_FALSE(text::is_among(here, key_in("one", "gcc -c a.c -o a.o").lines));

    Strings elsewhere = key.lines;
    std::ranges::replace(elsewhere, here, "processor " + store::digest_of("another"));
    EXPECT_EQ(key.difference_from(elsewhere, PrefixMap(*context)).describe(),
              "program-changed (processor)");
}

TEST_F(Stored, DependenciesAndMessagesMoveWithTheFolder) {
    store::LocalStore cache(scratch.path() + "/cache");
    const std::string key = store::digest_of("key");
    InputSnapshot first = snapshot_in("one", true);
    const std::string source = context->resolve("a.c");
    Result result{.dependencies = {first.inspect(DependencyKind::content, source)},
                  .outputs = {store::Blob::of(source)},
                  .error_text = source + ":1: warning; " + context->directory + "s is another"};
    ASSERT_TRUE(put_entry(cache, key, result, first.prefixes()));

    InputSnapshot second = snapshot_in("two", true);
    EXPECT_EQ(find_entry(cache, key, second).result.value().error_text,
              scratch.path() + "/two/a.c:1: warning; " + scratch.path() + "/ones is another");
    scratch.write("two/a.c", "int b;");
    InputSnapshot later = second.renewed();
    EXPECT_EQ(find_entry(cache, key, later).why.describe(),
              "input-changed (" + scratch.path() + "/two/a.c)");
}

TEST_F(Stored, AnyDamageToAnEntryIsNoticed) {
    InputSnapshot snapshot = snapshot_in("one");
    const Result result{.dependencies = {snapshot.inspect(DependencyKind::type, "a.c")},
                        .outputs = {{store::digest_of("a"), true}},
                        .error_text = "warning"};
    const std::string bytes = encode_entry("key", result, snapshot.prefixes());
    EXPECT_EQ(decode_entry("key", bytes, snapshot.prefixes()).value().dependencies,
              result.dependencies);
    EXPECT_FALSE(decode_entry("another key", bytes, snapshot.prefixes()));
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        std::string flipped = bytes;
        flipped[index] ^= 1;
        EXPECT_FALSE(decode_entry("key", flipped, snapshot.prefixes()));
        EXPECT_FALSE(decode_entry("key", bytes.substr(0, index), snapshot.prefixes()));
    }
    EXPECT_FALSE(decode_entry(
        "key", encode_entry("key", {.outputs = {{"../../elsewhere"}}}, snapshot.prefixes()),
        snapshot.prefixes()));
}

TEST(Steps, SurviveTheJournal) {
    const std::string one =
        encode_step({.kind = "compile", .label = "a.c", .why = {Reason::input_changed, "a.h"}});
    EXPECT_EQ(decode_step(one).value_or(Step{}).explanation(), "compiled a.c: input-changed (a.h)");
    EXPECT_FALSE(decode_step(one.substr(0, 20)));
}

TEST(PrefixMap, FindsTheBuildEnvironment) {
    EXPECT_EQ(environment_folders("/usr", "/usr", {"", "/t/pip-build-env-abcd1234/site-packages"}),
              Strings{"/t/pip-build-env-abcd1234"});
    EXPECT_EQ(environment_folders("/venv", "/usr", {"/venv/lib"}), Strings{"/venv"});
}

}  // namespace
}  // namespace pyext::exec
