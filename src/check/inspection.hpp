#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "check/imports.hpp"
#include "check/symbols.hpp"

/// The checks of a build's modules, for the target Python's own process.
namespace pyext::check {

struct Built {
    Members members{};
    /// False if they are only the compiled modules of a tree, and so cannot be imported apart.
    bool is_whole = true;
    Strings suffixes{};    ///< Of this Python's extension modules.
    Strings extensions{};  ///< Those that the script declares,
    Strings optional{};    ///< and those of them that it calls optional.
    std::int64_t start_ns = 0;
    bool is_repaired = false;
    /// Nothing where no further program may run.
    std::optional<Importer> importer{};
    /// Whether an earlier Python is known to have had this symbol.
    std::function<bool(const std::string&)> is_removed{};
};

/// A module that cannot be imported.
struct Fault {
    std::string module;
    MissingSymbols symbols{};
    std::string reason{};  ///< What its import has said, if it was tried.
    /// The package is known to work without it.
    bool is_of_accelerator = false;
};

struct Inspection {
    std::vector<Fault> faults{};
    std::vector<Import> unchecked{};
};

/// Without a repair this only reads each module's symbol table, unless something is amiss there.
[[nodiscard]] Inspection inspect(const Built& built);

/// Whether a module of `built` loads the C API of numpy 1, by a name that numpy 2 refuses.
[[nodiscard]] bool loads_numpy_1(const Built& built);

}  // namespace pyext::check
