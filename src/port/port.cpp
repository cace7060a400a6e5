#include "port/port.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "port/report/older_python.hpp"
#include "port/search/changes.hpp"
#include "port/search/rounds.hpp"

namespace pyext::port {
namespace {

bool is_part_of(const Input& input, const std::string& file) {
    return std::ranges::count(input.text.files(), path::real(file), path::real) != 0;
}

/// The new file has the passwords of those that it is made of, so it is no more public than they.
unsigned mode_for_new_file(const Input& input) {
    unsigned mode = 0666;
    for (const std::string& file : input.is_lock ? Strings{input.file} : input.text.files()) {
        const os::FileStatus status = os::status(file);
        mode &= status.type == os::FileType::regular ? status.mode | 0600U : mode;
    }
    return mode;
}

/// Before the search, which takes minutes.
void require_writable(const Input& input, const std::string& output) {
    if (os::is_directory(output) || !os::is_directory(path::dirname(path::absolute(output)))) {
        throw Error(ErrorKind::usage, "cannot write " + text::quoted(output) +
                                          (os::is_directory(output) ? ": it is a folder"
                                                                    : ": its folder is missing"));
    }
    if (path::real(output) == path::real(input.file) ? input.is_lock : is_part_of(input, output)) {
        throw Error(ErrorKind::usage,
                    "the new file cannot take the place of " + text::quoted(output))
            .with_hint("give -o another name");
    }
}

void write_output(const Input& input, const std::string& original, const std::string& output,
                  Report& report) {
    const bool is_input = path::real(output) == path::real(input.file);
    if (is_input && os::read_regular_file(input.file) != original) {
        report.obstacles.push_back(
            {"", input.file + " has changed during the search, so it is not replaced"});
    }
    // The input is given up only for a result that works.
    if (report.installed.empty() || (!report.is_success() && is_input)) {
        return;
    }
    const os::FileStatus earlier = os::status(output);
    if (earlier.type == os::FileType::other) {
        os::write_file(output, report.requirements);
    } else {
        os::publish_file(
            path::real(output), report.requirements,
            earlier.type == os::FileType::regular ? earlier.mode : mode_for_new_file(input));
    }
    report.written = output;
}

}  // namespace

Report port(const PortRequest& request) {
    const Input input(request.input, request.python, request.settings);
    const std::string original = os::read_file(input.file);
    if (!request.output.empty()) {
        require_writable(input, request.output);
    }
    Context context(request.python, request.settings, input);
    Search search(context, request.builds_all);
    Report report{input.file, request.python.version, request.python.minor()};
    if (request.test) {
        report.test = {*request.test};
    }
    Rounds(search, input, request, report).run();
    if (!search.resolution.packages.empty()) {
        describe_changes(search, input, request.output.empty() ? input.file : request.output,
                         report);
    }
    report.older_python = older_python_for(report, search.catalog);
    context.memo.keep();
    log::set_status("");
    if (!request.output.empty()) {
        write_output(input, original, request.output, report);
    }
    return report;
}

}  // namespace pyext::port
