#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

/// The repairs by which an old project builds on today's tools. This one table feeds the build, its
/// messages, the audit and docs/repairs.md.
namespace pyext::repair {

/// Where a repair's signs are looked for, and so how it is carried out.
enum class Evidence : std::uint8_t {
    exception,  ///< The script's last exception. The build starts again; compat/repairs does the
                ///< rest.
    compile,    ///< A compile's errors. That one command runs again, with other flags.
    link,       ///< A link's errors. The build starts again, with a flag for every C source.
    special,    ///< Found by code of its own.
};

struct Repair {
    std::string_view name;
    Evidence evidence;
    std::string_view since;   ///< Such as "Python 3.12".
    std::string_view broke;   ///< What has changed. `{}` stands for the subject, here and below.
    std::string_view action;  ///< What pyext does.
    std::string_view advice;  ///< What the author should change, as an imperative clause.
    /// Separated by `|`: pieces of text, of which any one shows the cause. `*` stands for anything
    /// within a line.
    std::string_view signs{};
    std::string_view flags{};  ///< For the compiler, if they are always the same.

    [[nodiscard]] bool is_shown_by(std::string_view text) const;
};

[[nodiscard]] std::span<const Repair> table();
/// Null if there is no such row.
[[nodiscard]] const Repair* find(std::string_view name);

/// A repair as it is used in one build.
struct Applied {
    std::string name;
    std::string subject{};  ///< The source, module or package that it concerns, if only one.
    std::string flags{};    ///< For a compile: separated by spaces.

    bool operator==(const Applied&) const = default;

    /// The release that broke it, such as "Python 3.12".
    [[nodiscard]] std::string since() const;
    /// "WHAT BROKE (SINCE)".
    [[nodiscard]] std::string cause() const;
    /// The one line that a build prints for it.
    [[nodiscard]] std::string message() const;
};

/// The release of Python that removed this module of its library; empty if pyext has no copy of it.
[[nodiscard]] std::string_view removal_of_module(std::string_view module);

/// The repair that a line of a build script will need, where its spelling alone shows that.
[[nodiscard]] std::optional<Applied> repair_for_script_line(std::string_view line);
/// The same for a line of C.
[[nodiscard]] std::optional<Applied> repair_for_c_line(std::string_view line);

/// docs/repairs.md's table.
[[nodiscard]] std::string table_as_markdown();

}  // namespace pyext::repair
