#include "commands/install/installed_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "commands/copy_file.hpp"
#include "commands/wheel/staging.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "standards/entry_points.hpp"

namespace pyext::commands {
namespace {

template <typename IsWanted>
Strings copy_wanted_files(const std::string& source, const std::string& target,
                          IsWanted is_wanted) {
    std::vector<Copy> copies;
    Strings written;
    for (archive::ZipMember& found : staged_members(source)) {
        const std::string copy = path::join(target, found.name);
        if (is_wanted(found.name, copy)) {
            copies.push_back({std::move(found.file), copy});
            written.push_back(copy);
        }
    }
    copy_files(copies, {});
    return written;
}

}  // namespace

Strings install_egg_info(const std::string& source, const std::string& target) {
    if (!os::is_directory(source)) {
        throw Error(ErrorKind::file, "egg_info did not make this folder").at(source);
    }
    if (path::real(source) == path::real(target)) {
        return {};
    }
    os::remove_tree(target);
    return copy_wanted_files(source, target, [](const std::string& name, const std::string&) {
        return !text::contains("/" + name, "/.svn/") && !text::contains("/" + name, "/CVS/");
    });
}

Strings copy_tree_except(const std::string& source, const std::string& target,
                         const Strings& excluded) {
    return copy_wanted_files(source, target, [&](const std::string&, const std::string& copy) {
        return !text::is_among(copy, excluded);
    });
}

Strings with_parent_packages(const Strings& packages) {
    std::set<std::string> all;
    for (std::string_view package : packages) {
        while (!package.empty()) {
            all.emplace(package);
            const auto [parent, child, is_nested] = text::rpartition(package, ".");
            package = is_nested ? parent : "";
        }
    }
    return {all.begin(), all.end()};
}

Strings namespace_init_files(const std::string& install_dir, const Strings& packages,
                             std::string_view cache_tag) {
    Strings files;
    for (const std::string& package : with_parent_packages(packages)) {
        const std::string folder = path::join(install_dir, text::replace(package, ".", "/"));
        for (const char* const suffix : {"py", "pyc", "pyo"}) {
            files.push_back(fmt::format("{}/__init__.{}", folder, suffix));
        }
        for (const char* const suffix : {"pyc", "pyo", "opt-1.pyc", "opt-2.pyc"}) {
            files.push_back(
                fmt::format("{}/__pycache__/__init__.{}.{}", folder, cache_tag, suffix));
        }
    }
    return files;
}

// The line is a member of wheels, so every character of it is fixed by setuptools' result.
std::string namespace_pth_line(std::string_view package, std::string_view root) {
    const auto [parent, child, is_nested] = text::rpartition(package, ".");
    const std::string parts =
        fmt::format("('{}'{})", text::replace(package, ".", "', '"), is_nested ? "" : ",");
    std::string line = fmt::format(
        "import sys, types, os;p = os.path.join({1}, *{2});importlib = "
        "__import__('importlib.util');__import__('importlib.machinery');m = "
        "sys.modules.setdefault('{0}', importlib.util.module_from_spec(importlib.machinery."
        "PathFinder.find_spec('{0}', [os.path.dirname(p)])));m = m or sys.modules.setdefault("
        "'{0}', types.ModuleType('{0}'));mp = (m or []) and m.__dict__.setdefault('__path__',[]);"
        "(p not in mp) and mp.append(p)",
        package, root, parts);
    if (is_nested) {
        line += fmt::format(";m and setattr(sys.modules['{}'], '{}', m)", parent, child);
    }
    return line + "\n";
}

std::string script_header(const Strings& command) {
    Strings words;
    for (const std::string& word : command) {
        const std::string bare(text::strip(text::strip(word), "\"'"));
        words.push_back(std::ranges::any_of(bare, text::is_space) ? '"' + bare + '"' : bare);
    }
    return "#!" + text::join(words, " ") + "\n";
}

std::string entry_point_script(std::string_view name, std::string_view target) {
    if (name.find_first_of("/\\") != std::string_view::npos) {
        throw Error(ErrorKind::value, "the script name " + text::quoted(name) + " has a slash");
    }
    const auto reference = standards::ObjectReference::try_parse(target);
    if (!reference || reference->attribute.empty()) {
        throw Error(ErrorKind::value, fmt::format("the script {} must name module:function, not {}",
                                                  text::quoted(name), text::quoted(target)));
    }
    return fmt::format(
        "import sys\n"
        "from importlib import import_module\n\n"
        "if __name__ == \"__main__\":\n"
        "    sys.exit(import_module(\"{}\").{}())\n",
        reference->module, reference->attribute);
}

void write_script(const std::string& file, std::string_view content) {
    os::make_directories(path::dirname(file));
    os::publish_file(file, content, 0777);
}

}  // namespace pyext::commands
