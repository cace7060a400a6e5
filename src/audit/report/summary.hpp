#pragma once

#include <map>
#include <string>
#include <vector>

#include "audit/recording/path_classifier.hpp"
#include "audit/recording/recording.hpp"

namespace pyext::audit {

/// Lists of texts, by name.
using Table = std::map<std::string, Strings, std::less<>>;

struct Extension {
    Place place{};  ///< Where it was made.
    Table attributes{};

    /// Empty if it has no such attribute.
    [[nodiscard]] const Strings& operator[](std::string_view name) const;
    [[nodiscard]] std::string name() const { return text::join((*this)["name"], ""); }
};

/// What the build is, apart from any fault in it.
struct Summary {
    std::map<std::string, std::string> metadata{};
    /// "build", "setup", "install", "extras" and "imported".
    Table requirements{};
    std::vector<Extension> extensions{};
    std::map<std::string, std::string> commands{};  ///< The overriding class, by command.
    Strings tools{};
    Strings variables{};
    Strings entry_points{};
    Strings binaries{};       ///< In the wheel,
    Strings startup_files{};  ///< like these: `.pth` files and `sitecustomize`.

    /// The lists that a reviewer compares, each under its label.
    [[nodiscard]] std::vector<std::pair<std::string, Strings>> topics() const;
};

[[nodiscard]] Summary summarise(const Recording& recording, const PathClassifier& paths);

/// With paths as the build spelled them.
[[nodiscard]] std::vector<Extension> extensions_in(const Recording& recording);

/// The top-level modules that are neither Python's, setuptools' nor the project's, each with an
/// import of it: the first that ran, if any did.
[[nodiscard]] std::map<std::string, const Fact*> imported_packages(const Recording& recording);

}  // namespace pyext::audit
