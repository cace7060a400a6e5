#pragma once

#include <vector>

#include "release/builds.hpp"
#include "release/steps.hpp"
#include "release/summary.hpp"

namespace pyext::release {

/// A target, and how far its wheel has come.
struct Entry {
    Target target;
    /// The earlier entry whose wheel serves this target too, as an abi3 or a pure wheel does.
    const Entry* served_by = nullptr;

    StepResult build{};     ///< Answers with a `BuiltWheel`, if it has made one.
    StepResult portable{};  ///< Answers with the final file, and the folder of its debug files.
    StepResult stable_abi{};
    StepResult test{};  ///< Answers with the modules that could not be imported.

    [[nodiscard]] const Entry& owner() const { return served_by != nullptr ? *served_by : *this; }
    [[nodiscard]] BuiltWheel built() const { return BuiltWheel::from(build.answer); }
    [[nodiscard]] bool has_built() const { return build.has_passed() && !build.answer.empty(); }
};

/// Whether `other` can install a `wheel` that was built for `target`.
[[nodiscard]] bool serves(const BuiltWheel& wheel, const Target& target, const Target& other);

/// By architecture, and then oldest Python first.
struct Plan {
    std::vector<Entry> entries{};
    StepResult sdist{};  ///< Answers with its file.
    StepResult twine{};

    /// Gives each entry the earliest wheel that serves it. That follows from the order alone, and
    /// not from which build has ended first.
    void share_wheels();
    [[nodiscard]] bool has_failed() const;
    [[nodiscard]] std::vector<SummaryRow> rows() const;
};

}  // namespace pyext::release
