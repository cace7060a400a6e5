#include "release/plan.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "release/wheel.hpp"

namespace pyext::release {
namespace {

bool is_failure(const StepResult& result) { return result.state == StepResult::State::failed; }

std::string as_failure(const StepResult& result) {
    const std::string_view line = text::partition(result.problem, "\n").before;
    return "FAILED: " + std::string(text::strip(line, ":"));
}

std::string result_of_tests(const Entry& owner, const std::vector<Entry>& entries) {
    Strings tested;
    Strings unchecked;
    bool lacks_qemu = false;
    for (const Entry& entry : entries) {
        if (&entry.owner() != &owner) {
            continue;
        }
        if (is_failure(entry.test)) {
            return as_failure(entry.test) + " on Python " + entry.target.python.version;
        }
        lacks_qemu = lacks_qemu || entry.target.runner.executable.empty();
        if (entry.test.has_passed() && !text::is_among(entry.target.python.version, tested)) {
            tested.push_back(entry.target.python.version);
        }
        std::ranges::copy_if(entry.test.answer, std::back_inserter(unchecked),
                             [&](const auto& name) { return !text::is_among(name, unchecked); });
    }
    if (tested.empty()) {
        return lacks_qemu ? "not tested (no qemu)" : "not tested";
    }
    return "passed on " + text::join(tested, ", ") +
           (unchecked.empty() ? "" : "; not imported: " + text::join(unchecked, ", "));
}

SummaryRow row_of_entry(const Entry& entry, const std::vector<Entry>& entries) {
    SummaryRow row{.file = entry.target.label()};
    if (entry.portable.has_passed()) {
        const std::string& file = entry.portable.answer.front();
        row = {path::basename(file), WheelName(file).widest_platform(), os::status(file).size};
    }
    for (const StepResult* const step : {&entry.build, &entry.portable, &entry.stable_abi}) {
        if (is_failure(*step)) {
            row.result = as_failure(*step);
            return row;
        }
    }
    row.result = entry.has_built() ? result_of_tests(entry, entries) : "not built";
    return row;
}

bool has_same_wheel(const Entry& one, const Entry& other) {
    return other.has_built() &&
           path::basename(one.built().file) == path::basename(other.built().file);
}

}  // namespace

bool serves(const BuiltWheel& wheel, const Target& target, const Target& other) {
    const WheelName name(wheel.file);
    return !name.is_pure() && target.tools == other.tools && name.serves(other.python);
}

void Plan::share_wheels() {
    for (auto entry = entries.begin(); entry != entries.end(); ++entry) {
        const auto earlier = std::find_if(entries.begin(), entry, [&](const Entry& candidate) {
            return candidate.served_by == nullptr && candidate.has_built() &&
                   (serves(candidate.built(), candidate.target, entry->target) ||
                    has_same_wheel(candidate, *entry));
        });
        entry->served_by = earlier == entry ? nullptr : &*earlier;
    }
}

bool Plan::has_failed() const {
    return is_failure(sdist) || is_failure(twine) ||
           std::ranges::any_of(entries, [](const Entry& entry) {
               return is_failure(entry.build) || is_failure(entry.portable) ||
                      is_failure(entry.stable_abi) || is_failure(entry.test);
           });
}

Strings Plan::bundled() const {
    std::set<std::string> lines;
    for (const Entry& entry : entries) {
        if (entry.portable.has_passed()) {
            lines.insert(entry.portable.answer.begin() + 2, entry.portable.answer.end());
        }
    }
    return {lines.begin(), lines.end()};
}

std::vector<SummaryRow> Plan::rows() const {
    const std::string& file = sdist.answer.front();
    std::vector<SummaryRow> all = {{path::basename(file), "source", os::status(file).size,
                                    is_failure(twine)    ? as_failure(twine)
                                    : twine.has_passed() ? "passed"
                                                         : "not checked"}};
    for (const Entry& entry : entries) {
        if (entry.served_by == nullptr || is_failure(entry.build)) {
            all.push_back(row_of_entry(entry, entries));
        }
    }
    return all;
}

}  // namespace pyext::release
