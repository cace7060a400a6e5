#include "driver/run/summary.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/path.hpp"
#include "repair/requirements.hpp"

namespace pyext::driver {
namespace {

using exec::AccountEntry;
using Outcome = AccountEntry::Outcome;

void absorb(AccountEntry& total, const AccountEntry& entry) {
    // Another backend is left alone only until it turns out to be setuptools inside.
    if (entry.outcome == Outcome::left_alone && total.outcome != Outcome::left_alone) {
        return;
    }
    if (total.outcome == Outcome::left_alone && entry.outcome != Outcome::left_alone) {
        total.notes.clear();
    }
    if (!entry.package.empty()) {
        total.package = entry.package;
    }
    if (entry.outcome != Outcome::noted &&
        (entry.outcome != Outcome::inspected || total.outcome != Outcome::built)) {
        total.outcome = entry.outcome;
    }
    total.seconds += entry.seconds;
    total.translated += entry.translated;
    total.compiled += entry.compiled;
    total.reused += entry.reused;
    for (const std::string& note : entry.notes) {
        if (!text::is_among(note, total.notes)) {
            total.notes.push_back(note);
        }
    }
}

template <typename Same>
std::vector<AccountEntry> merged(const std::vector<AccountEntry>& entries, Same are_same) {
    std::vector<AccountEntry> totals;
    for (const AccountEntry& entry : entries) {
        const auto total = std::ranges::find_if(
            totals, [&](const AccountEntry& earlier) { return are_same(earlier, entry); });
        if (total == totals.end()) {
            totals.push_back(entry);
        } else {
            absorb(*total, entry);
        }
    }
    return totals;
}

std::string describe_outcome(const AccountEntry& total) {
    if (total.outcome == Outcome::left_alone) {
        return "not built by pyext";
    }
    std::string words = total.outcome == Outcome::built ? "built" : "metadata read";
    words = fmt::format("{} in {:.1f} s", total.outcome == Outcome::failed ? "failed" : words,
                        total.seconds);
    if (total.translated + total.compiled + total.reused != 0) {
        words += total.translated == 0 ? ": " : fmt::format(": {} translated, ", total.translated);
        words += fmt::format("{} compiled, {} reused", total.compiled, total.reused);
    }
    return words;
}

}  // namespace

Strings account_lines(const std::vector<AccountEntry>& entries) {
    std::vector<AccountEntry> by_folder = merged(
        entries, [](const auto& one, const auto& other) { return one.folder == other.folder; });
    for (AccountEntry& total : by_folder) {
        total.package =
            text::printable(total.package.empty() ? path::basename(total.folder) : total.package);
    }
    // An sdist and the wheel from it are built in two folders.
    const auto totals = merged(by_folder, [](const auto& one, const auto& other) {
        return one.package == other.package &&
               (one.outcome == Outcome::left_alone) == (other.outcome == Outcome::left_alone);
    });
    if (totals.empty()) {
        return {"pyext: nothing was built from source"};
    }
    std::size_t width = 0;
    for (const AccountEntry& total : totals) {
        width = std::max(width, total.package.size());
    }
    Strings lines;
    for (const AccountEntry& total : totals) {
        lines.push_back(
            fmt::format("pyext: {:{}}  {}", total.package, width, describe_outcome(total)));
        for (const std::string& note : total.notes) {
            lines.push_back("         " + text::printable(note));
        }
        if (total.outcome == Outcome::failed &&
            repair::is_provider(text::partition(total.package, " ").before)) {
            lines.emplace_back(
                "         hint: if another package pins this one for its own build, "
                "`pyext build --isolated` on that package drops the pin");
        }
    }
    return lines;
}

}  // namespace pyext::driver
