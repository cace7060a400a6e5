#include "ipc/record.hpp"

#include <gmock/gmock.h>

#include "os/files.hpp"
#include "os/path.hpp"
#include "support/scratch.hpp"

namespace pyext::ipc {
namespace {

using ::testing::ElementsAre;

TEST(Record, IsReadAsItWasPublished) {
    const testing::Scratch scratch;
    Record record = Record::for_folder(path::current_directory());
    record.goal = {.kind = Goal::Kind::hook, .words = {"build_wheel", "{}"}};
    record.settings = {{"PYEXT_LAUNCHER", "a=b"}};
    record.installed = Strings();
    record.launchers = Launchers{.build_folder = "/b"};
    record.publish();

    const Record read = Record::find({{build_variable, record.folder}}).value_or(Record{});
    EXPECT_EQ(std::tie(read.goal.kind, read.goal.words, read.settings, read.installed),
              std::tie(record.goal.kind, record.goal.words, record.settings, record.installed));
    EXPECT_EQ(read.launchers.value_or(Launchers{}).build_folder, "/b");

    os::write_file("record", os::read_file("record").substr(1));
    EXPECT_FALSE(Record::in(record.folder));
}

TEST(Journal, KeepsWhatCameBeforeATornEntry) {
    const testing::Scratch scratch;
    const Journal journal{"journal"};
    journal.add(Topic::needed, {"a", "b\n c"});
    journal.add(Topic::result, {"r"});
    journal.add(Topic::needed, {"torn"});
    const std::string bytes = os::read_file(journal.file);
    const Entries entries(std::string_view(bytes).substr(0, bytes.size() - 1));
    EXPECT_THAT(entries.all(Topic::needed), ElementsAre("a", "b\n c"));
    EXPECT_TRUE(entries.has(Topic::result));
}

}  // namespace
}  // namespace pyext::ipc
