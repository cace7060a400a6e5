#include "repair/cython_output.hpp"

#include <fcntl.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <set>

#include "os/files.hpp"
#include "os/path.hpp"
#include "repair/cython_directives.hpp"
#include "repair/project_files.hpp"
#include "standards/version.hpp"

namespace pyext::repair {
namespace {

struct CythonSupport {
    std::string_view first_cython;
    int python;
};

/// The first release of Cython whose usual output compiles for each Python.
constexpr auto cython_support = std::to_array<CythonSupport>({
    {"0.27.3", 8},
    {"0.29.14", 10},
    {"0.29.25", 11},
    {"0.29.31", 12},
    {"3.0.8", 15},
});
constexpr int oldest_python = 6;

std::string_view between(std::string_view text, std::string_view start, std::string_view end) {
    return text::partition(text::partition(text, start).after, end).before;
}

/// The file name in a comment such as `/* "m.pyx":7`, given what follows its first quote.
std::string_view file_of_comment(std::string_view rest) {
    const auto [name, after, is_found] = text::partition(rest.substr(0, rest.find('\n')), "\":");
    return is_found ? name : "";
}

/// As Cython quotes a line of source.
std::string as_quoted(std::string_view line) {
    std::string plain;
    std::ranges::copy_if(line, std::back_inserter(plain), [](char c) { return c > 0; });
    return std::string(text::strip(plain));
}

/// Whether `source` has every line that the C quotes from a file of its name.
bool agrees_with_quotes(const std::string& source, std::string_view code) {
    constexpr std::string_view start = "/* \"";
    std::set<std::string> lines;
    for (const std::string& line : text::splitlines(os::read_regular_file(source))) {
        lines.insert(as_quoted(line));
    }
    std::map<std::string_view, bool> agrees;  // A module may include a file of its own name.
    for (std::size_t at = code.find(start); at != code.npos; at = code.find(start, at + 1)) {
        const std::string_view comment =
            text::partition(code.substr(at + start.size()), "*/").before;
        const std::string_view name = file_of_comment(comment);
        const auto [quoted, rest, is_marked] = text::partition(comment, " # <<<<<<<<<<<<<<");
        const std::string_view line = text::rpartition(quoted, "\n *").after;
        if (is_marked && path::basename(std::string(name)) == path::basename(source) &&
            !text::contains(line, "[inserted by cython") && !text::contains(line, "[trigraph")) {
            agrees.try_emplace(name, true).first->second &= lines.contains(as_quoted(line));
        }
    }
    return agrees.empty() || std::ranges::any_of(agrees, [](auto each) { return each.second; });
}

/// What the module's own source may be called. The C also lists the files that this includes, and
/// in no fixed order.
Strings names_of_source(const std::string& file, std::string_view code, const std::string& module) {
    // The module's initialisation ends with a comment on its first line.
    const auto [start, rest, is_whole] = text::partition(code, "/*--- Wrapped vars code ---*/");
    const std::string last(file_of_comment(text::rpartition(start, "/* \"").after));
    if (is_whole && text::is_among(path::extension(last), {".pyx", ".py"})) {
        return {last};
    }
    const Strings stems = {path::basename(path::without_extension(file)),
                           std::string(text::rpartition(module, ".").after)};
    const Strings listed = text::split(between(code, "*__pyx_f[] = {", "}"), "\"");
    Strings names;
    // `cython src/*.pxd` makes a module of each.
    const bool has_pyx = os::is_file(path::without_extension(file) + ".pyx");
    for (const char* const suffix : {".pyx", ".py", has_pyx ? ".pyx" : ".pxd"}) {
        std::ranges::copy_if(listed, std::back_inserter(names), [&](const std::string& name) {
            return name.ends_with(suffix) &&
                   text::is_among(path::basename(path::without_extension(name)), stems);
        });
        if (!names.empty()) {
            return names;
        }
    }
    return {stems.front() + ".pyx", text::replace(module, ".", "/") + ".pyx"};
}

/// The paths that the C has for its .pyx are relative to wherever Cython ran.
std::string find_source(const std::string& file, std::string_view code, const std::string& module) {
    const Strings names = names_of_source(file, code, module);
    const auto fits = [&](const std::string& place) {
        return os::is_file(place) && agrees_with_quotes(place, code);
    };
    for (const std::string& name : names) {
        for (const std::string& place :
             {path::join(path::dirname(file), path::basename(name)), name}) {
            if ((place != name || !path::is_absolute(name)) && fits(place)) {
                return place;
            }
        }
    }
    Strings elsewhere = project_files(
        ".", [&](const std::string& name) { return name == path::basename(names.front()); });
    std::erase_if(elsewhere, std::not_fn(fits));
    return elsewhere.size() == 1 ? elsewhere.front() : "";
}

}  // namespace

std::optional<std::string> cython_version_of(const std::string& file) {
    const os::Descriptor opened(::open(file.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC));
    std::array<char, 256> start{};
    if (os::status(opened).type != os::FileType::regular) {
        return std::nullopt;
    }
    const std::string_view text(start.data(), opened.read_some(start));
    const std::string_view version = between(text, "/* Generated by Cython ", " ");
    return version.empty() ? std::nullopt : std::optional<std::string>(version);
}

bool is_c_file(const std::string& name) {
    return text::is_among(path::extension(name), {".c", ".cpp", ".cc", ".cxx"});
}

bool CythonOrigin::is_replaceable(int python) const {
    // Cython 3.0 predates this Python, though what it writes usually compiles there.
    constexpr int first_after_cython_3_0 = 14;
    return !source.empty() && (version.starts_with("0.") ||
                               (version.starts_with("3.0.") && python >= first_after_cython_3_0) ||
                               newest_python_for_cython(version) < python);
}

int newest_python_for_cython(const std::string& version) {
    const auto parsed = standards::Version::try_parse(version);
    int newest = oldest_python;
    for (const CythonSupport& row : cython_support) {
        if (parsed && *parsed >= standards::Version::parse(row.first_cython)) {
            newest = row.python;
        }
    }
    return newest;
}

std::optional<CythonOrigin> read_cython_origin(const std::string& file) {
    const auto version = cython_version_of(file);
    if (!version) {
        return std::nullopt;
    }
    const std::string code = os::read_file(file);
    CythonOrigin origin{.version = *version,
                        .module = std::string(between(code, "#define __Pyx_MODULE_NAME \"", "\"")),
                        .has_true_division = has_true_division(code),
                        .string_encoding = std::string(
                            between(code, "#define __PYX_DEFAULT_STRING_ENCODING \"", "\""))};
    const std::string_view type = between(code, "#define __Pyx_PyObject_FromString __Pyx_Py", "_");
    origin.string_type = type == "Bytes" ? "" : text::lower(type);
    origin.source = find_source(file, code, origin.module);
    return origin;
}

}  // namespace pyext::repair
