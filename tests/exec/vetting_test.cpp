#include "exec/cache/vetting.hpp"

#include <gmock/gmock.h>

#include "store/digest.hpp"
#include "store/remote/format.hpp"

namespace pyext::exec {
namespace {

std::optional<Result> vetted(Result result) {
    DigestCache digests;
    InputSnapshot snapshot(std::make_shared<const Context>(Context{.directory = "/"}), digests);
    result.outputs = {{store::digest_of("")}};
    const std::string record = encode_entry("key", result, snapshot.prefixes());
    return vet_entry("key", {.record = store::pack(record), .outputs = {{}}}, snapshot);
}

TEST(Vetting, LetsMakeReadOnlyTargetsAndFiles) {
    EXPECT_TRUE(vetted({.dependency_rules = "a\\ b.o: a.c \\\n /usr/include/c++/a.h\n\na.h:\n"}));
    for (const char* const rules :
         {"a.o: $(shell true)\n", "a.o: a.c\n\ttrue\n", "a.o: a.c; true\n", "CC := true\n",
          "a.o: CC = true\n", "include other\n", "include other :\n", "load : x.so\n",
          "include\\ a: b\\\\\ninclude x\n"}) {
        EXPECT_FALSE(vetted({.dependency_rules = rules})) << rules;
    }
}

TEST(Vetting, KeepsMessagesFromSteeringATerminal) {
    EXPECT_EQ(vetted({.error_text = "\x1b[01ma\x1b[m\n\x1b]0;title\a\r"}).value().error_text,
              "a\n?]0;title??");
}

TEST(Vetting, BelievesNoStatusAndReadsNoFileOfTheKernels) {
    const Dependency claimed{DependencyKind::content, "a.h", "x", {.type = os::FileType::regular}};
    EXPECT_EQ(vetted({.dependencies = {claimed}}).value().dependencies.at(0).status,
              os::FileStatus());
    EXPECT_FALSE(vetted({.dependencies = {{DependencyKind::content, "/usr/../proc/self/status"}}}));
}

}  // namespace
}  // namespace pyext::exec
