#include "port/checking/distributions.hpp"

#include <algorithm>
#include <set>

#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/core_metadata.hpp"
#include "standards/names.hpp"

namespace pyext::port {
namespace {

/// How many packages have installed each `__init__.py`.
using Initialisers = std::map<std::string, int>;

/// `a/b.py` and `a/b.abi3.so` give `a` and `b`.
Strings module_parts(const std::string& file) {
    Strings parts = text::split(file, "/");
    parts.back() = std::string(text::partition(parts.back(), ".").before);
    return parts;
}

/// Many wheels ship these by accident, and no application imports them.
bool is_for_developers(const std::string& part) {
    return text::is_among(part, {"test", "tests", "_tests", "testing", "conftest", "setup", "doc",
                                 "docs", "example", "examples", "benchmarks"});
}

Strings code_files(const std::string& record) {
    Strings files;
    for (const std::string& line : text::splitlines(record)) {
        const std::string file(text::partition(line, ",").before);
        const auto is_identifier = [](const std::string& part) {
            return !part.empty() && standards::safe_identifier(part) == part;
        };
        if ((file.ends_with(".py") || file.ends_with(".so")) &&
            std::ranges::all_of(module_parts(file), is_identifier)) {
            files.push_back(file);
        }
    }
    return files;
}

/// A folder is a namespace unless exactly one package has given it an `__init__.py`.
std::string importable_above(const std::string& file, const Initialisers& initialisers) {
    Strings parts;
    for (const std::string& part : module_parts(file)) {
        parts.push_back(part);
        const auto found = initialisers.find(text::join(parts, "/") + "/__init__.py");
        if (found != initialisers.end() && found->second == 1) {
            break;
        }
    }
    return parts.back().starts_with("__") ? "" : text::join(parts, ".");
}

void add_code(Distribution& package, const Strings& files, const Initialisers& initialisers) {
    std::set<std::string> modules;
    for (const std::string& file : files) {
        const Strings parts = module_parts(file);
        if (std::ranges::any_of(parts, is_for_developers)) {
            continue;
        }
        modules.insert(importable_above(file, initialisers));
        if (file.ends_with(".py")) {
            package.sources.push_back(file);
        }
    }
    modules.erase("");
    package.modules.assign(modules.begin(), modules.end());
}

}  // namespace

Distributions Distributions::in(const std::string& site) {
    Distributions all;
    std::map<std::string, Strings> files;
    Initialisers initialisers;
    for (const std::string& folder : os::list_names(site)) {
        if (!folder.ends_with(".dist-info")) {
            continue;
        }
        auto fields = standards::parse_core_metadata(
            os::read_regular_file(path::join(site, folder, "METADATA")));
        const std::string name = standards::canonical_name(text::join(fields["name"], ""));
        all.packages[name].requirements = fields["install_requires"];
        files[name] = code_files(os::read_regular_file(path::join(site, folder, "RECORD")));
        for (const std::string& file : files[name]) {
            initialisers[file] += file.ends_with("/__init__.py") ? 1 : 0;
        }
    }
    for (auto& [name, package] : all.packages) {
        add_code(package, files[name], initialisers);
    }
    return all;
}

std::string Distributions::owner_of(const std::string& name) const {
    for (const auto& [owner, package] : packages) {
        if (std::ranges::any_of(package.modules, [&](const std::string& module) {
                return (name + ".").starts_with(module + ".");
            })) {
            return owner;
        }
    }
    return "";
}

std::string Distributions::owner_of_file(const std::string& file) const {
    return owner_of(text::join(module_parts(file), "."));
}

}  // namespace pyext::port
