#include "exec/driver/length_watch.hpp"

#include <algorithm>
#include <map>

#include "os/path.hpp"
#include "toolchain/partitions.hpp"

namespace pyext::exec {
namespace {

class LengthWatch {
public:
    explicit LengthWatch(const DriverJob& job) : job_(job) {}

    void look() {
        for (const FileLog::Entry& entry : job_.log.entries_from(place_)) {
            if (entry.is_read_of_file() && is_of_project(entry.subject)) {
                count(std::string(entry.subject));
            }
        }
        if (statements_ >= toolchain::fewest_statements) {
            throw SourceIsLong();
        }
    }

private:
    /// The headers of the system and of Python are inline functions that few sources call.
    [[nodiscard]] bool is_of_project(std::string_view file) const {
        const Context& context = job_.command.context();
        const auto holds_it = [&](const std::string& top) { return path::is_within(file, top); };
        return !path::is_absolute(file) ||
               (holds_it(context.directory) && !holds_it(path::dirname(job_.folder)) &&
                std::ranges::none_of(context.environment_folders, holds_it));
    }

    /// A header without a guard is a template. But a warning may make GCC open any file twice.
    void count(const std::string& file) {
        if (++readings_[file] != 2) {
            statements_ +=
                toolchain::statements_in(os::read_regular_file(job_.snapshot.locate(file)));
        }
    }

    const DriverJob& job_;
    std::uint64_t place_ = 0;
    std::map<std::string, int> readings_;
    std::size_t statements_ = 0;
};

}  // namespace

ProcessResult drive_unless_long(DriverJob& job, Cancel& cancel) {
    LengthWatch watch(job);
    ProcessResult ended = job.run(job.launch(job.argv), job.log, cancel, [&] { watch.look(); });
    watch.look();
    return ended;
}

}  // namespace pyext::exec
