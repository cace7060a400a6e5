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

    StepResult build{};  ///< Answers with a `BuiltWheel`, if it has made one.
    /// Answers with the final file, the folder of its debug files, and what it bundles.
    StepResult portable{};
    StepResult stable_abi{};
    StepResult test{};  ///< Answers with the modules that could not be imported.

    [[nodiscard]] const Entry& owner() const { return served_by != nullptr ? *served_by : *this; }
    [[nodiscard]] BuiltWheel built() const { return BuiltWheel::from(build.answer); }
    [[nodiscard]] bool has_built() const { return build.has_passed() && !build.answer.empty(); }
};

/// Whether a `wheel` that was built for `target` spares `other` its build. A pure one does not: the
/// script may have an extension for another Python or processor.
[[nodiscard]] bool serves(const BuiltWheel& wheel, const Target& target, const Target& other);

/// By architecture, and then oldest Python first.
struct Plan {
    std::vector<Entry> entries{};
    StepResult sdist{};  ///< Answers with its file, and its extensions.
    StepResult twine{};

    /// Gives each entry the earliest wheel that serves it. That follows from the order alone, and
    /// not from which build has ended first.
    void share_wheels();
    [[nodiscard]] bool has_failed() const;
    [[nodiscard]] Strings bundled() const;
    [[nodiscard]] std::vector<SummaryRow> rows() const;
};

}  // namespace pyext::release
