#include "repair/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "repair/cmake_files.hpp"
#include "repair/cython_dialect.hpp"
#include "repair/pins.hpp"
#include "repair/project_files.hpp"

namespace pyext::repair {
namespace {

/// CMake's messages go straight to the terminal, so this looks at what it has read.
bool has_refused_minimum(const std::string& project) {
    return std::ranges::any_of(project_files(project, is_cmake_file), asks_for_old_cmake) &&
           !(os::find_program("cmake") &&
             os::capture_output({{"cmake", "--version"}}).output.starts_with("cmake version 3"));
}

/// The script has turned this Python down, before it came to `setup()`.
bool has_given_up(const ipc::Entries& journal, const std::vector<Evidence>& evidence) {
    return !journal.has(ipc::Topic::package) &&
           std::ranges::all_of(evidence, [](const Evidence& seen) {
               return seen.kind == Evidence::Kind::missing ||
                      (seen.kind == Evidence::Kind::exception &&
                       text::contains(text::lower(seen.text), "python"));
           });
}

void note_version_as_text(const ipc::Record& attempt) {
    const Strings lines =
        text::split(os::read_regular_file(path::join(attempt.project, "setup.py")), "\n");
    const auto found = std::ranges::find_if(lines, [](const std::string& line) {
        const std::string code = text::replace(text::partition(line, "#").before, " ", "");
        return text::any_listed(
            "sys.version< sys.version> sys.version[:3] sys.version[0:3] sys.version[2] "
            "python_version()< python_version()>",
            [&](std::string_view spelling) { return text::contains(code, spelling); });
    });
    if (found != lines.end()) {
        Evidence{.kind = Evidence::Kind::suspect,
                 .text = fmt::format("hint: setup.py:{} reads Python's version as text, in which "
                                     "3.{} comes before 3.9; it should use sys.version_info",
                                     found - lines.begin() + 1, attempt.python)}
            .add_to(attempt.journal);
    }
}

}  // namespace

Strings Evidence::fields() const {
    constexpr std::size_t longest_text = 200'000;
    Strings all = {std::to_string(static_cast<int>(kind)), subject, text.substr(0, longest_text)};
    extend(all, as_fields(repairs));
    return all;
}

std::vector<Evidence> evidence_in(const ipc::Entries& entries) {
    std::vector<Evidence> found;
    for (const Strings& fields : entries.each(ipc::Topic::evidence)) {
        const long long kind = fields.size() < 3 ? -1 : text::to_integer(fields[0]).value_or(-1);
        if (kind >= 0 && kind <= static_cast<int>(Evidence::Kind::last)) {
            found.push_back({static_cast<Evidence::Kind>(kind), fields[1], fields[2],
                             from_fields({fields.begin() + 3, fields.end()})});
        }
    }
    return found;
}

void examine_project(const ipc::Record& attempt) {
    const std::string& project = attempt.project;
    const ipc::Journal& journal = attempt.journal;
    using Kind = Evidence::Kind;
    const ipc::Entries entries = journal.read();
    const std::vector<Evidence> so_far = evidence_in(entries);
    if (has_given_up(entries, so_far)) {
        note_version_as_text(attempt);
    }
    if (std::ranges::count(so_far, Kind::cmake, &Evidence::kind) != 0 &&
        has_refused_minimum(project)) {
        Evidence{Kind::old_cmake}.add_to(journal);
    }
    if (attempt.may_repair) {
        note_cython_dialect(attempt);
        note_failing_tools(attempt, so_far);
    }
}

}  // namespace pyext::repair
