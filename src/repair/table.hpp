#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"

/// The repairs by which an old project builds on today's tools. This one table feeds the build, its
/// messages, the audit and docs/repairs.md.
namespace pyext::repair {

/// One for each row, in their order.
enum class Id : std::uint8_t {
    removed_module,
    configparser,
    collections,
    ast,
    exec_locals,
    inspect,
    platform,
    import_system,
    re,
    open_mode,
    config_var,
    removed_function,
    stale_cython,
    cython_0_29,
    cython_names,
    cython_build_ext,
    cython_macros,
    cython_c,
    c_api,
    numpy_api,
    c_edits,
    int_lengths,
    wide_formats,
    limited_api,
    glibc_headers,
    werror,
    c23,
    c_warnings,
    old_c,
    missing_include,
    cxx17,
    cxx_warnings,
    old_cxx,
    fortran,
    executable_stack,
    common_symbols,
    gnu_inline,
    cxx_runtime,
    make_compiles,
    cmake_minimum,
    requirement,
    pin,
    numpy_distutils,
    pip_internals,
    pip_child,
    setuptools_names,
    flat_layout,
    version,
    specifier,
    absolute_source,
    project_table,
    licence_classifier,
    unshipped_file,
    builtins_module,
};

/// Where a repair's signs are looked for.
enum class Trigger : std::uint8_t {
    exception,  ///< The script's last exception.
    compile,    ///< A compile's errors.
    link,       ///< A link's errors.
    special,    ///< It is found by code of its own.
};

/// How a repair is carried out.
struct Action {
    enum class Kind : std::uint8_t {
        call_python,         ///< The function `argument` of compat/repairs, in every Python.
        set_variable,        ///< NAME=VALUE, unless the user has set it.
        add_flags,           ///< To one compile: `argument`, or those that its errors call for.
        remove_flags,        ///< From one compile: the project's that make errors of warnings.
        add_flags_to_all_c,  ///< `argument`, to every compile of C.
        add_headers,         ///< Of compat/c_api, to every compile.
        edit_sources,        ///< In a private copy.
        intercept_compiles,  ///< pyext runs the compiles of make, `configure` and the script.
        install,             ///< A requirement, by whoever makes the environment.
    };
    Kind kind;
    std::string_view argument{};
};

struct Repair {
    Id id;
    std::string_view name;
    Trigger trigger;
    Action action;
    std::string_view since;   ///< Such as "Python 3.12".
    std::string_view broke;   ///< What has changed. `{}` stands for the subject, here and below.
    std::string_view effect;  ///< What pyext does.
    std::string_view advice;  ///< What the author should change, as an imperative clause.
    /// Separated by `|`: pieces of text, of which any one shows the cause. `*` stands for anything
    /// within a line.
    std::string_view signs{};

    [[nodiscard]] bool is_shown_by(std::string_view text) const;
};

[[nodiscard]] std::span<const Repair> table();
/// Null if there is no such row.
[[nodiscard]] const Repair* find(std::string_view name);

[[nodiscard]] std::string name_of(Id id);

/// A repair as it is used in one build.
struct Applied {
    Id id;
    std::string subject{};  ///< The source, module or package that it concerns, if only one.
    std::string flags{};    ///< For a compile: separated by spaces.

    bool operator==(const Applied&) const = default;

    [[nodiscard]] const Repair& row() const;
    /// The release that broke it, such as "Python 3.12".
    [[nodiscard]] std::string since() const;
    /// "WHAT BROKE (SINCE)".
    [[nodiscard]] std::string cause() const;
    /// The one line that a build prints for it.
    [[nodiscard]] std::string message() const;
};

[[nodiscard]] bool has(const std::vector<Applied>& repairs, Id id);
/// False if it is there already.
bool add_once(std::vector<Applied>& repairs, const Applied& repair);

/// For a record, a journal or the cache. Reading passes over those that are not in the table.
[[nodiscard]] Strings as_fields(const std::vector<Applied>& repairs);
[[nodiscard]] std::vector<Applied> from_fields(const Strings& fields);

/// The release of Python that removed this module of its library; empty if pyext has no copy of it.
[[nodiscard]] std::string_view removal_of_module(std::string_view module);

/// The repair that a line of a build script will need, where its spelling alone shows that.
[[nodiscard]] std::optional<Applied> repair_for_script_line(std::string_view line);
/// The same for a line of C.
[[nodiscard]] std::optional<Applied> repair_for_c_line(std::string_view line);

/// docs/repairs.md's table.
[[nodiscard]] std::string table_as_markdown();

}  // namespace pyext::repair
