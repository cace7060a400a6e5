#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ipc/journal.hpp"

namespace pyext::driver {

/// What one build has to say about a package, for the summary that ends `pyext run`.
struct SummaryEntry {
    enum class Outcome : std::uint8_t { left_alone, inspected, built, failed, refused };

    std::string folder{};
    std::string package{};  ///< Its name and version, as far as they are known.
    std::string python{};   ///< Its version.
    Outcome outcome = Outcome::inspected;
    double seconds = 0;
    std::uint64_t translated = 0;
    std::uint64_t compiled = 0;
    std::uint64_t reused = 0;
    Strings notes{};

    /// Takes in the name, counts and warnings of an attempt, which may have been a confined one.
    void add_work(const ipc::Entries& journal);
    /// To the run above this process, if there is one.
    void report() const;
};

/// Says that the program or module `file` was not run, now and in the summary.
void report_refusal(const std::string& file, const std::string& cause);

[[nodiscard]] std::vector<SummaryEntry> summary_entries(const ipc::Entries& journal);

/// One line for each package and Python, in the order of their first mention, with its notes below
/// it. They are safe for a terminal.
[[nodiscard]] Strings summary_lines(std::vector<SummaryEntry> entries);

}  // namespace pyext::driver
