#include "repair/diagnosis.hpp"

#include <algorithm>
#include <functional>
#include <ranges>

#include "repair/causes.hpp"
#include "repair/diagnostics.hpp"
#include "repair/requirements.hpp"

namespace pyext::repair {
namespace {

using Kind = Evidence::Kind;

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

    void add_all_of(Kind kind, const std::vector<Evidence>& evidence) {
        for (const Evidence& seen : evidence) {
            if (seen.kind == kind) {
                std::ranges::for_each(seen.repairs, std::bind_front(&NewRepairs::add, this));
            }
        }
    }

    void add_for_module(const std::string& module) {
        if (!removal_of_module(module).empty()) {
            add({Id::removed_module, module});
        } else if (const std::string_view provider = provider_of(module); !provider.empty()) {
            add({Id::requirement, std::string(provider)});
        } else if (module == "numpy.distutils") {
            add({Id::numpy_distutils});
        }
    }

    /// A `cimport` from a package that is not installed.
    bool add_for_declarations(std::string_view error) {
        const std::string_view file = text::partition(error, "'").after;
        const std::string_view provider = provider_of(file.substr(0, file.find_first_of("/.")));
        return error.ends_with(".pxd' not found") && !provider.empty() &&
               add({Id::requirement, std::string(provider)});
    }

    void add_for_exception(const Evidence& seen) {
        for (const Repair& repair : table()) {
            if (repair.trigger == Trigger::exception && repair.is_shown_by(seen.text)) {
                add({repair.id});
            }
        }
        const Strings pieces = text::split(seen.text, "No module named '");
        for (const std::string& rest : pieces | std::views::drop(1)) {
            add_for_module(std::string(text::partition(rest, "'").before));
        }
    }

    std::vector<Applied> found;

private:
    const std::vector<Applied>* applied_;
};

void add_for_modules(NewRepairs& next, const std::vector<Evidence>& evidence) {
    for (const Evidence& seen : evidence) {
        if (seen.kind == Kind::command || seen.kind == Kind::symbols ||
            (seen.kind == Kind::cython && !next.add_for_declarations(seen.text))) {
            std::ranges::for_each(seen.repairs, std::bind_front(&NewRepairs::add, &next));
        }
    }
}

Strings closing_lines(const std::vector<Evidence>& evidence, int python) {
    for (const Evidence& seen : std::views::reverse(evidence)) {
        if (seen.kind == Kind::beyond_repair) {
            return text::split(seen.text, "\n");
        }
        const bool has_errors =
            seen.kind == Kind::command || seen.kind == Kind::stray || seen.kind == Kind::exception;
        if (const auto missing = has_errors ? missing_system_package(seen.text) : std::nullopt) {
            return missing->lines(python);
        }
    }
    return {};
}

}  // namespace

std::vector<Applied> repairs_for_modules(const std::vector<Evidence>& evidence,
                                         const std::vector<Applied>& applied) {
    NewRepairs next(applied);
    add_for_modules(next, evidence);
    if (next.found.empty()) {
        next.add_all_of(Kind::pinned_tool, evidence);
    }
    return next.found;
}

std::string last_error_of(const std::vector<Evidence>& evidence) {
    for (const Kind kind : {Kind::command, Kind::cython, Kind::exception}) {
        const auto seen =
            std::ranges::find(evidence.rbegin(), evidence.rend(), kind, &Evidence::kind);
        if (seen == evidence.rend()) {
            continue;
        }
        const std::vector<Diagnostic> all = read_diagnostics(seen->text);
        const auto error = std::ranges::find(all, true, &Diagnostic::is_error);
        const std::string first_line(text::partition(seen->text, "\n").before);
        return text::printable(error != all.end()      ? error->place() + ": " + error->message
                               : seen->subject.empty() ? first_line
                                                       : seen->subject + ": " + first_line);
    }
    return "the script has ended with an error of its own";
}

Diagnosis diagnose(const std::vector<Evidence>& evidence, const std::vector<Applied>& applied,
                   int python) {
    const auto has = [&](Kind kind) {
        return std::ranges::count(evidence, kind, &Evidence::kind) != 0;
    };
    NewRepairs next(applied);
    for (const Evidence& seen : evidence) {
        if (seen.kind == Kind::exception) {
            next.add_for_exception(seen);
        } else if (seen.kind == Kind::suggested) {
            std::ranges::for_each(seen.repairs, std::bind_front(&NewRepairs::add, &next));
        }
    }
    if (next.found.empty()) {
        add_for_modules(next, evidence);
    }
    // Of the other compiles, only the last can have ended the build.
    const auto stray =
        std::ranges::find(evidence.rbegin(), evidence.rend(), Kind::stray, &Evidence::kind);
    if (next.found.empty() && !has(Kind::command) && stray != evidence.rend()) {
        std::ranges::for_each(stray->repairs, std::bind_front(&NewRepairs::add, &next));
    }
    if (next.found.empty() && has(Kind::old_cmake)) {
        next.add({Id::cmake_minimum});
    }
    if (next.found.empty()) {
        next.add_all_of(Kind::pinned_tool, evidence);
    }
    if (!next.found.empty()) {
        return {next.found};
    }
    Diagnosis diagnosis{.is_certain = false, .cause = closing_lines(evidence, python)};
    const auto is_own_compile = [](const Evidence& seen) {
        return seen.kind == Kind::cython || (seen.kind == Kind::command && !seen.subject.empty());
    };
    if (diagnosis.cause.empty() && has(Kind::make) && !has(Kind::cmake) &&
        std::ranges::none_of(evidence, is_own_compile) && next.add({Id::make_compiles})) {
        return {.repairs = next.found, .is_certain = false};
    }
    // Scripts often catch a failed import, and end with a message of their own.
    if (diagnosis.cause.empty() && !has(Kind::command) && !has(Kind::cython)) {
        for (const Evidence& seen : evidence) {
            if (seen.kind == Kind::missing) {
                next.add_for_module(seen.subject);
            }
        }
        diagnosis.repairs = next.found;
    }
    return diagnosis;
}

}  // namespace pyext::repair
