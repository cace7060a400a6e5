#pragma once

#include <cstdint>

#include "port/checking/distributions.hpp"
#include "port/checking/traceback.hpp"

namespace pyext::port {

/// Something that does not work in an installed set of packages.
struct Finding {
    enum class Kind : std::uint8_t {
        import,  ///< A module has failed to import.
        use,     ///< Code that was only read needs a name that is not there.
        test,
    };

    Kind kind = Kind::import;
    std::string package{};  ///< Whose module was imported or read; empty for a test.
    std::string module{};   ///< For an import.
    std::string message{};  ///< The exception; empty for a use.
    std::string name{};     ///< The dotted name that is missing, if that is the trouble.
    std::string file{};     ///< From site-packages, or from the application's folder.
    int line = 0;
    std::string owner{};     ///< The package that has `file`; empty for the application.
    std::string provider{};  ///< Another package, which ought to have `name`.
    Strings callers{};       ///< The other packages in the traceback, the deepest first.
    /// The import needs what the sandbox lacks, such as a configuration, on any Python.
    bool is_unchecked = false;
    bool is_refusal =
        false;  ///< The owner, which another package has called, raised its own exception.
    /// Its package is of use without it: another module imports, or it serves the package's
    /// program.
    bool is_side_module = false;

    [[nodiscard]] bool is_failed_import() const { return kind == Kind::import && !is_unchecked; }
    /// Whether it leaves open that its package imports.
    [[nodiscard]] bool is_doubt() const {
        return kind == Kind::import && is_unchecked && !is_side_module;
    }
    /// The same for the same trouble in another release.
    [[nodiscard]] std::string signature() const;
    /// A clause with the owner as its subject, for Python 3.`minor`.
    [[nodiscard]] std::string description(int minor) const;
};

using Findings = std::vector<Finding>;

/// Fills in what `traceback` shows. `application` is the folder that the test ran in, if any.
void explain(Finding& finding, const Traceback& traceback, const Distributions& installed,
             const std::string& application = {});

}  // namespace pyext::port
