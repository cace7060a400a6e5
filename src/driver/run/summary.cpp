#include "driver/run/summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "driver/run/run.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "project/pyproject/build_system.hpp"
#include "repair/requirements.hpp"
#include "store/encoding.hpp"

namespace pyext::driver {
namespace {

using Fate = SummaryEntry::Outcome;

constexpr std::string_view summary_tag = "pyext summary\n";

void absorb(SummaryEntry& total, const SummaryEntry& entry) {
    // Another backend is left alone only until it turns out to be setuptools inside.
    if (entry.outcome == Fate::left_alone && total.outcome != Fate::left_alone) {
        return;
    }
    if (total.outcome == Fate::left_alone && entry.outcome != Fate::left_alone) {
        total.notes.clear();
    }
    if (!entry.package.empty()) {
        total.package = entry.package;
    }
    if (entry.outcome != Fate::inspected || total.outcome != Fate::built) {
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
std::vector<SummaryEntry> merged(const std::vector<SummaryEntry>& entries, Same are_same) {
    std::vector<SummaryEntry> totals;
    for (const SummaryEntry& entry : entries) {
        const auto total = std::ranges::find_if(
            totals, [&](const SummaryEntry& earlier) { return are_same(earlier, entry); });
        if (total == totals.end()) {
            totals.push_back(entry);
        } else {
            absorb(*total, entry);
        }
    }
    return totals;
}

std::string describe_outcome(const SummaryEntry& total) {
    if (total.outcome == Fate::left_alone) {
        return "not built by pyext";
    }
    std::string words = total.outcome == Fate::built ? "built" : "metadata read";
    words = fmt::format("{} in {:.1f} s", total.outcome == Fate::failed ? "failed" : words,
                        total.seconds);
    if (total.translated + total.compiled + total.reused != 0) {
        words += total.translated == 0 ? ": " : fmt::format(": {} translated, ", total.translated);
        words += fmt::format("{} compiled, {} reused", total.compiled, total.reused);
    }
    return words;
}

Strings take_refusals(std::vector<SummaryEntry>& entries) {
    Strings lines;
    std::erase_if(entries, [&](const SummaryEntry& entry) {
        const std::string line = "pyext: " + text::printable(text::join(entry.notes, " "));
        if (entry.outcome == Fate::refused && !text::is_among(line, lines)) {
            lines.push_back(line);
        }
        return entry.outcome == Fate::refused;
    });
    return lines;
}

}  // namespace

void SummaryEntry::add_work(const ipc::Entries& journal) {
    constexpr std::size_t longest_text = 500;
    constexpr std::size_t most_notes = 20;
    for (const Strings& fields : journal.each(ipc::Topic::package)) {
        if (fields.size() == 2) {
            package = fields[0].substr(0, longest_text);
            outcome = fields[1].empty() ? Fate::inspected : Fate::built;
        }
    }
    const std::array totals = {&translated, &compiled, &reused};
    for (const Strings& fields : journal.each(ipc::Topic::work)) {
        for (std::size_t at = 0; at < std::min(totals.size(), fields.size()); ++at) {
            *totals.at(at) += static_cast<std::uint64_t>(text::to_integer(fields[at]).value_or(0));
        }
    }
    for (const std::string& warning : journal.all(ipc::Topic::warning)) {
        if (notes.size() < most_notes) {
            notes.push_back("warning: " + warning.substr(0, longest_text));
        }
    }
}

void SummaryEntry::report() const {
    const auto run = outer_run();
    if (!run) {
        return;
    }
    store::Encoder encoder(summary_tag);
    encoder.text(folder);
    encoder.text(package.empty() ? project::declared_name(folder) : package);
    encoder.text(python);
    encoder.number(static_cast<std::uint64_t>(outcome));
    encoder.seconds(seconds);
    for (const std::uint64_t count : {translated, compiled, reused}) {
        encoder.number(count);
    }
    encoder.texts(notes);
    run->journal.add(ipc::Topic::summary, {std::move(encoder).seal()});
}

void report_refusal(const std::string& file, const std::string& cause) {
    const std::string reason = text::printable(
        fmt::format("refused to run {} outside the sandbox: {}", text::quoted(file), cause));
    log::write(log::Level::error, "pyext: error: " + reason);
    SummaryEntry{.package = file, .outcome = Fate::refused, .notes = {reason}}.report();
}

std::vector<SummaryEntry> summary_entries(const ipc::Entries& journal) {
    std::vector<SummaryEntry> entries;
    for (const std::string& sealed : journal.all(ipc::Topic::summary)) {
        store::Decoder decoder(summary_tag, sealed);
        entries.push_back({.folder = decoder.text(),
                           .package = decoder.text(),
                           .python = decoder.text(),
                           .outcome = static_cast<Fate>(
                               decoder.number_up_to(static_cast<unsigned>(Fate::refused))),
                           .seconds = decoder.seconds(),
                           .translated = decoder.number(),
                           .compiled = decoder.number(),
                           .reused = decoder.number(),
                           .notes = decoder.texts()});
    }
    return entries;
}

Strings summary_lines(std::vector<SummaryEntry> entries) {
    Strings lines = take_refusals(entries);
    std::vector<SummaryEntry> by_folder = merged(entries, [](const auto& one, const auto& other) {
        return one.folder == other.folder && one.python == other.python;
    });
    for (SummaryEntry& total : by_folder) {
        total.package =
            text::printable(total.package.empty() ? path::basename(total.folder) : total.package);
    }
    // An sdist and the wheel from it are built in two folders.
    auto totals = merged(by_folder, [](const auto& one, const auto& other) {
        return one.package == other.package && one.python == other.python &&
               (one.outcome == Fate::left_alone) == (other.outcome == Fate::left_alone);
    });
    if (totals.empty()) {
        return lines.empty() ? Strings{"pyext: nothing was built from source"} : lines;
    }
    const bool has_one_python =
        std::ranges::count(totals, totals[0].python, &SummaryEntry::python) == std::ssize(totals);
    std::size_t width = 0;
    for (SummaryEntry& total : totals) {
        total.package += has_one_python ? "" : " for Python " + text::printable(total.python);
        width = std::max(width, total.package.size());
    }
    for (const SummaryEntry& total : totals) {
        lines.push_back(
            fmt::format("pyext: {:{}}  {}", total.package, width, describe_outcome(total)));
        for (const std::string& note : total.notes) {
            lines.push_back("         " + text::printable(note));
        }
        if (total.outcome == Fate::failed &&
            repair::is_provider(text::partition(total.package, " ").before)) {
            lines.emplace_back(
                "         hint: if another package pins this one for its own build, "
                "`pyext build --isolated` on that package drops the pin");
        }
    }
    return lines;
}

}  // namespace pyext::driver
