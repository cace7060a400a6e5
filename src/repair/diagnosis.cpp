#include "repair/diagnosis.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include "os/process.hpp"
#include "repair/cmake_files.hpp"
#include "repair/dead_ends.hpp"
#include "repair/diagnostics.hpp"
#include "repair/make_compiles.hpp"
#include "repair/project_files.hpp"
#include "repair/requirements.hpp"

namespace pyext::repair {
namespace {

using Kind = Clue::Kind;

class NewRepairs {
public:
    explicit NewRepairs(const std::vector<Applied>& applied) : applied_(&applied) {}

    /// False if it has been tried.
    bool add(const Applied& repair) {
        const bool is_new = std::ranges::find(*applied_, repair) == applied_->end();
        if (is_new && std::ranges::find(found, repair) == found.end()) {
            found.push_back(repair);
        }
        return is_new;
    }

    void add_for_module(const std::string& module) {
        if (!removal_of_module(module).empty()) {
            add({"removed-module", module});
        } else if (const std::string_view provider = provider_of(module); !provider.empty()) {
            add({"requirement", std::string(provider)});
        } else if (module == "numpy.distutils") {
            add({"numpy-distutils"});
        }
    }

    /// A `cimport` from a package that is not installed.
    bool add_for_declarations(std::string_view error) {
        const std::string_view file = text::partition(error, "'").after;
        const std::string_view provider = provider_of(file.substr(0, file.find_first_of("/.")));
        return error.ends_with(".pxd' not found") && !provider.empty() &&
               add({"requirement", std::string(provider)});
    }

    void add_for_exception(const Clue& clue) {
        for (const Repair& repair : table()) {
            if (repair.evidence == Evidence::exception && repair.is_shown_by(clue.text)) {
                add({std::string(repair.name)});
            }
        }
        const Strings pieces = text::split(clue.text, "No module named '");
        for (const std::string& rest : pieces | std::views::drop(1)) {
            add_for_module(std::string(text::partition(rest, "'").before));
        }
    }

    std::vector<Applied> found;

private:
    const std::vector<Applied>* applied_;
};

/// CMake's messages go straight to the terminal, so this looks at what it has read.
bool has_refused_minimum(const std::string& project) {
    return std::ranges::any_of(project_files(project, is_cmake_file), asks_for_old_cmake) &&
           !(os::find_program("cmake") &&
             os::capture_output({{"cmake", "--version"}}).output.starts_with("cmake version 3"));
}

void add_for_modules(NewRepairs& next, const std::vector<Clue>& clues) {
    for (const Clue& clue : clues) {
        if (clue.kind == Kind::command) {
            std::ranges::for_each(clue.repairs, std::bind_front(&NewRepairs::add, &next));
        } else if (clue.kind == Kind::cython && !next.add({"cython-0.29"}) &&
                   !next.add_for_declarations(clue.text)) {
            next.add({"cython-names"});
        }
    }
}

Strings closing_lines(const std::vector<Clue>& clues, int python) {
    for (const Clue& clue : std::views::reverse(clues)) {
        if (clue.kind == Kind::dead_end) {
            return text::split(clue.text, "\n");
        }
        const bool has_errors =
            clue.kind == Kind::command || clue.kind == Kind::stray || clue.kind == Kind::exception;
        if (const auto missing = has_errors ? missing_system_package(clue.text) : std::nullopt) {
            return missing->lines(python);
        }
    }
    return {};
}

}  // namespace

std::vector<Applied> repairs_for_modules(const std::vector<Clue>& clues,
                                         const std::vector<Applied>& applied) {
    NewRepairs next(applied);
    add_for_modules(next, clues);
    return next.found;
}

std::string last_error_of(const std::vector<Clue>& clues) {
    for (const Kind kind : {Kind::command, Kind::cython, Kind::exception}) {
        const auto clue = std::ranges::find(clues.rbegin(), clues.rend(), kind, &Clue::kind);
        if (clue == clues.rend()) {
            continue;
        }
        const std::vector<Diagnostic> all = read_diagnostics(clue->text);
        const auto error = std::ranges::find(all, true, &Diagnostic::is_error);
        const std::string first_line(text::partition(clue->text, "\n").before);
        return text::printable(error != all.end()      ? error->place() + ": " + error->message
                               : clue->subject.empty() ? first_line
                                                       : clue->subject + ": " + first_line);
    }
    return "the script has ended with an error of its own";
}

Diagnosis diagnose(const std::vector<Clue>& clues, const std::vector<Applied>& applied,
                   const std::string& project, int python) {
    const auto has = [&](Kind kind) { return std::ranges::count(clues, kind, &Clue::kind) != 0; };
    NewRepairs next(applied);
    for (const Clue& clue : clues) {
        if (clue.kind == Kind::exception) {
            next.add_for_exception(clue);
        } else if (clue.kind == Kind::suggested) {
            std::ranges::for_each(clue.repairs, std::bind_front(&NewRepairs::add, &next));
        }
    }
    if (next.found.empty()) {
        add_for_modules(next, clues);
    }
    // Of the other compiles, only the last can have ended the build.
    const auto stray = std::ranges::find(clues.rbegin(), clues.rend(), Kind::stray, &Clue::kind);
    if (next.found.empty() && !has(Kind::command) && stray != clues.rend()) {
        std::ranges::for_each(stray->repairs, std::bind_front(&NewRepairs::add, &next));
    }
    if (next.found.empty() && has(Kind::cmake) && has_refused_minimum(project)) {
        next.add({"cmake-minimum"});
    }
    if (!next.found.empty()) {
        return {next.found};
    }
    Diagnosis diagnosis{.is_certain = false, .dead_end = closing_lines(clues, python)};
    const auto is_own_compile = [](const Clue& clue) {
        return clue.kind == Kind::cython || (clue.kind == Kind::command && !clue.subject.empty());
    };
    if (diagnosis.dead_end.empty() && has(Kind::make) && !has(Kind::cmake) &&
        std::ranges::none_of(clues, is_own_compile) && next.add({std::string(make_compiles)})) {
        return {.repairs = next.found, .is_certain = false};
    }
    // Scripts often catch a failed import, and end with a message of their own.
    if (diagnosis.dead_end.empty() && !has(Kind::command) && !has(Kind::cython)) {
        for (const Clue& clue : clues) {
            if (clue.kind == Kind::missing) {
                next.add_for_module(clue.subject);
            }
        }
        diagnosis.repairs = next.found;
    }
    return diagnosis;
}

}  // namespace pyext::repair
