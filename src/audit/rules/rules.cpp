#include "audit/rules/rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/text.hpp"

namespace pyext::audit {
namespace {

using enum Severity;
constexpr auto only_observed = std::nullopt;

// clang-format off
constexpr auto rule_rows = std::to_array<Rule>({
    {"network/connect", error, warning, "Connects or sends to an Internet address, loopback included"},
    {"network/request", error, warning, "Requests a URL, or opens a session with a server"},
    {"network/lookup", error, warning, "Looks up the name of another host"},
    {"network/listen", error, warning, "Listens for connections"},
    {"network/local-socket", error, only_observed, "Connects to a Unix socket outside the build"},
    {"network/tool", error, warning, "Runs a program such as curl or ssh, or `git clone`"},
    {"network/url-requirement", warning, only_observed, "Requires a package by its URL, and not from an index"},
    {"process/privileged", error, warning, "Runs a program such as sudo, crontab or systemctl"},
    {"process/signal", error, only_observed, "Signals a process outside the build (seen under `landlock`)"},
    {"process/installer", warning, warning, "Installs packages, with pip or the like"},
    {"process/prebuilt", warning, only_observed, "Runs a binary of its own that the build did not compile"},
    {"process/unusual", warning, warning, "Runs a program that builds do not usually need"},
    {"process/run", note, note, "Runs a compiler, a build tool, a common utility or the project's own script"},
    {"file/credentials", error, error, "Reads a key, a token file, a shell history or a browser profile"},
    {"file/outside-write", error, warning, "Writes outside the build: under `HOME`, to the system, or to Git's hooks"},
    {"file/home-read", warning, warning, "Reads or lists something else under `HOME`"},
    {"file/outside-read", warning, note, "Reads above the project's folder, or elsewhere outside the toolchain"},
    {"file/shared-temporary", warning, note, "Writes to `/tmp` by name, and not to `TMPDIR`"},
    {"file/tool-cache", note, only_observed, "A tool or library writes its cache under `HOME`"},
    {"file/source-write", note, only_observed, "Changes or removes a file that came with the project"},
    {"environment/secret", error, warning, "Reads a variable that is named like a token, key or password"},
    {"environment/preload", warning, warning, "Sets a variable that loads code into other programs"},
    {"environment/all", note, note, "Copies or lists the whole environment"},
    {"environment/read", note, note, "Reads any other variable"},
    {"environment/write", note, note, "Sets any other variable"},
    {"code/decoded", error, error, "Executes a string that it has decoded, unpacked or unscrambled"},
    {"code/startup", error, only_observed, "Puts a `.pth` file with code, or `sitecustomize`, in the wheel"},
    {"code/tampering", error, only_observed, "Garbles or floods the audit's record"},
    {"code/computed", warning, only_observed, "Executes a string that none of its files holds"},
    {"code/ctypes", warning, warning, "Loads a library or a function through ctypes"},
    {"code/prebuilt-module", warning, only_observed, "Imports a compiled module that came with the project"},
    {"code/prebuilt-binary", warning, only_observed, "Puts a binary in the wheel that the build did not compile"},
    {"code/pth", warning, only_observed, "Puts in the wheel a `.pth` file of paths, or one with code where Python ignores it"},
    {"code/install-hook", warning, warning, "Overrides the install or develop command (always found by reading)"},
    {"code/unread", warning, warning, "Has a Python file that could not be read (always found by reading)"},
    {"legacy/removed", error, warning, "Needs something that setuptools 84 lacks or rejects"},
    {"legacy/python2", error, warning, "Is written for Python 2"},
    {"legacy/beyond-repair", warning, warning, "Stops working with some Python, and no [repair](repairs.md) helps"},
    {"legacy/repairable", warning, warning, "Stops working with some Python, compiler, Cython or CMake, and pyext repairs that"},
    {"legacy/dropped", warning, note, "Uses something that setuptools has dropped, in a way that may still build"},
    {"legacy/deprecated", warning, note, "Uses something that setuptools or Python has deprecated"},
    {"legacy/undeclared-import", warning, note, "Imports a package that is not among the build requirements"},
    {"legacy/discouraged", note, note, "Uses something that works, and has a better replacement"},
    {"build/placeholder", error, warning, "Has a template's placeholder, such as `@VERSION@`, in a setting or flag"},
    {"build/unexpanded", warning, only_observed, "Has make's or a shell's syntax in a flag, where nothing expands it"},
    {"build/march-native", warning, note, "Compiles for the building machine's processor"},
    {"build/absolute-rpath", warning, only_observed, "Links with an absolute rpath, which other machines lack"},
    {"build/dangling-rpath", warning, only_observed, "Links with an rpath that has no value, or one relative to the current folder"},
    {"build/lost-optimisation", warning, only_observed, "Compiles without the `-O` that Python's own flags have"},
    {"build/cxx-flag-on-c", warning, only_observed, "Gives a C source a flag for C++"},
    {"build/shared-source", warning, only_observed, "Has a source in two extensions with different flags"},
    {"build/missing-from-sdist", warning, only_observed, "Reads a file that the sdist would lack"},
});
// clang-format on

constexpr auto severity_names = std::to_array<std::string_view>({"note", "warning", "error"});

}  // namespace

std::string_view name_of(Severity severity) {
    return severity_names.at(static_cast<std::size_t>(severity));
}

std::optional<Severity> parse_severity(std::string_view name) {
    for (const Severity severity : {note, warning, error}) {
        if (name_of(severity) == name) {
            return severity;
        }
    }
    return std::nullopt;
}

std::span<const Rule> rules() { return rule_rows; }

const Rule* find_rule(std::string_view name) {
    const auto* const row = std::ranges::find(rule_rows, name, &Rule::name);
    return row == rule_rows.end() ? nullptr : row;
}

const Rule& rule_named(std::string_view name) {
    const Rule* const row = find_rule(name);
    if (row == nullptr) {
        throw Error(ErrorKind::internal, "there is no rule " + text::quoted(name));
    }
    return *row;
}

std::string rules_as_markdown() {
    std::string table = "| Rule | Severity | If only read | The build |\n|---|---|---|---|\n";
    for (const Rule& rule : rule_rows) {
        table += fmt::format("| `{}` | {} | {} | {} |\n", rule.name, name_of(rule.severity),
                             rule.unobserved ? name_of(*rule.unobserved) : "", rule.meaning);
    }
    return table;
}

}  // namespace pyext::audit
