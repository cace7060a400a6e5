#include <algorithm>
#include <map>
#include <set>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "sources/lock_keys.hpp"
#include "sources/saved_text.hpp"
#include "sources/targets.hpp"
#include "standards/names.hpp"

namespace pyext::sources {
namespace {

using project::ConfigValue;
using Kind = Target::Kind;

/// Each is a value or a table to the parser, which needs some 300 bytes for one.
constexpr std::ptrdiff_t most_lock_separators = 2'000'000;

/// One about extras or groups counts as true: the audit is of all that the lock can install.
bool may_hold(const ConfigValue& entry, const MarkerTest& holds, const std::string& file) try {
    const std::string& marker = entry["marker"].text;
    return marker.empty() || text::contains(marker, "extra") ||
           text::contains(marker, "dependency_groups") || holds(standards::Marker::parse(marker));
} catch (const Error& error) {
    throw error.at(file, entry["marker"].line);
}

/// The first of them that is there.
std::string text_under(const ConfigValue& table, std::initializer_list<std::string_view> keys) {
    const auto* const key =
        std::ranges::find_if(keys, [&](std::string_view each) { return table.has(each); });
    return key == keys.end() ? "" : table[*key].text;
}

/// uv.lock gives a file one `hash`, and pylock.toml a table of them.
Strings hashes_in(const ConfigValue& file) {
    Strings hashes = text::split(file["hash"].text);
    for (const ConfigValue& hash : file["hashes"].items) {
        hashes.push_back(hash.key + ":" + hash.text);
    }
    return hashes;
}

/// `place` is empty if the lock gives no source.
Target locked(const ConfigValue& package, const std::string& place, const std::string& file,
              const std::string& subdirectory) {
    const std::string& name = package["name"].text;
    const std::string& version = package["version"].text;
    if (name.empty()) {
        throw Error(ErrorKind::usage, "a package has no name").at(file, package.line);
    }
    Target target = target_at(place, path::dirname(file), subdirectory);
    target.label = version.empty() ? name : name + "==" + version;
    target.package = standards::canonical_name(name);
    target.named_at = {path::real(file), package["name"].line};
    target.needs_all_hashes = true;
    target.is_from_index = package.has("source") ? package["source"].has("registry")
                                                 : package.has("sdist") || package.has("wheels");
    if (const std::string index = package["index"].text + package["source"]["registry"].text;
        !index.empty()) {
        target.index_options = {Url(index).redacted()};
    }
    for (const ConfigValue& wheel : package["wheels"].items) {
        const std::string url = path::basename(Url::decode(Url(wheel["url"].text).path));
        const std::string named = text_under(wheel, {"name", "filename", "path"});
        target.wheels.push_back(named.empty() ? url : path::basename(named));
        extend(target.wheel_hashes, hashes_in(wheel));
        if (!target.wheels.back().ends_with(".whl")) {
            target.refuse("one of its wheels is no wheel");
        }
    }
    if (place.empty() && (target.wheels.empty() || package.has("sdist"))) {
        target.refuse("the lock names no source of a kind that pyext knows");
    } else if (place.empty() && target.kind != Kind::unsupported) {
        target.kind = Kind::no_sdist;
    }
    return target;
}

/// What is not understood is the first thing to say, since the rest may follow from it.
void refuse_for(const std::string& fault, Target& target) {
    if (!fault.empty()) {
        target.kind = Kind::unsupported;
        target.source = fault;
    }
}

std::string fault_in_sources(const ConfigValue& table, std::string_view keys) {
    const auto has = [&](const std::string& key) { return table.has(key); };
    return std::ranges::count_if(text::split(keys), has) > 1 ? "the lock gives it several sources"
                                                             : "";
}

std::string repository(const std::string& url, const std::string& commit,
                       const std::string& folder) {
    return "git+" + url + "@" + commit +
           (folder.empty() ? "" : "#subdirectory=" + Url::encode(folder));
}

std::string fault_in_pylock_package(const ConfigValue& package) {
    if (std::string fault = fault_in_lock(package, "pylock.package"); !fault.empty()) {
        return fault;
    }
    if (package.has("vcs") && package["vcs"]["type"].text != "git") {
        return "it is in a repository of another kind than Git";
    }
    return fault_in_sources(package, package.has("sdist") ? "vcs directory archive sdist"
                                                          : "vcs directory archive wheels");
}

Targets read_pylock(const ConfigValue& lock, const std::string& file, const MarkerTest& holds) {
    Targets targets;
    for (const ConfigValue& package : lock["packages"].items) {
        const ConfigValue& archive = package[package.has("sdist") ? "sdist" : "archive"];
        const ConfigValue& vcs = package["vcs"];
        std::string place =
            text_under(archive, {"path", "url"}) + package["directory"]["path"].text;
        if (package.has("vcs")) {
            const std::string folder = path::join(path::dirname(file), vcs["path"].text);
            place = repository(
                vcs.has("url") ? vcs["url"].text : Url::of_file(path::absolute(folder)).str(),
                vcs["commit-id"].text, vcs["subdirectory"].text);
        }
        const std::string subdirectory =
            archive["subdirectory"].text + package["directory"]["subdirectory"].text;
        const std::string fault = fault_in_pylock_package(package);
        if (!may_hold(package, holds, file) ||
            (place == "." && subdirectory.empty() && fault.empty())) {
            continue;
        }
        refuse_for(fault, targets.emplace_back(locked(package, place, file, subdirectory)));
        targets.back().hashes = hashes_in(archive);
    }
    return targets;
}

bool is_in_workspace(const ConfigValue& package) {
    return package["source"].has("editable") || package["source"].has("virtual");
}

std::vector<const ConfigValue*> edges_of(const ConfigValue& package) {
    std::vector<const ConfigValue*> edges;
    const auto add = [&](const ConfigValue& list) {
        for (const ConfigValue& edge : list.items) {
            edges.push_back(&edge);
        }
    };
    add(package["dependencies"]);
    for (const char* const key :
         {"optional-dependencies", "dev-dependencies", "dependency-groups"}) {
        std::ranges::for_each(package[key].items, add);
    }
    return edges;
}

/// uv has its markers on the edges of the graph. With no workspace, as for a script, all count.
std::set<const ConfigValue*> reachable(const std::vector<ConfigValue>& packages,
                                       const MarkerTest& holds, const std::string& file) {
    // An edge has a version only if the lock has several.
    const auto name_of = [](const ConfigValue& entry) {
        return std::pair(entry["name"].text, entry["version"].text);
    };
    std::map<std::pair<std::string, std::string>, std::vector<const ConfigValue*>> unvisited;
    std::set<std::pair<std::string, std::string>> needed_somewhere;
    for (const ConfigValue& package : packages) {
        unvisited[name_of(package)].push_back(&package);
        unvisited[{package["name"].text, ""}].push_back(&package);
        for (const ConfigValue* const edge : edges_of(package)) {
            needed_somewhere.insert(name_of(*edge));
        }
    }
    const bool has_roots = std::ranges::any_of(packages, is_in_workspace);
    std::vector<const ConfigValue*> pending;
    for (const ConfigValue& package : packages) {
        if (!has_roots || is_in_workspace(package) ||
            (!needed_somewhere.contains(name_of(package)) &&
             !needed_somewhere.contains({package["name"].text, ""}))) {
            pending.push_back(&package);
        }
    }
    std::set<const ConfigValue*> reached;
    while (!pending.empty()) {
        const ConfigValue* const package = pending.back();
        pending.pop_back();
        if (!reached.insert(package).second) {
            continue;
        }
        for (const ConfigValue* const edge : edges_of(*package)) {
            const auto found = unvisited.find(name_of(*edge));
            if (found != unvisited.end() && may_hold(*edge, holds, file)) {
                pending.insert(pending.end(), found->second.begin(), found->second.end());
                unvisited.erase(found);
            }
        }
    }
    return reached;
}

std::string fault_in_uv_package(const ConfigValue& package) {
    if (std::string fault = fault_in_lock(package, "uv.package"); !fault.empty()) {
        return fault;
    }
    const ConfigValue& source = package["source"];
    for (const std::string& pair :
         text::split(text::strip(Url(source["git"].text).query, "?"), "&")) {
        const std::string_view key = text::partition(pair, "=").before;
        if (!text::is_among(key, {"", "rev", "tag", "branch", "subdirectory"})) {
            return "pyext does not understand " + text::quoted(key) + " in its Git URL";
        }
    }
    return fault_in_sources(source, "registry git url path directory editable virtual");
}

/// uv writes `URL?rev=NAME&subdirectory=FOLDER#COMMIT`.
std::string uv_repository(const std::string& source) {
    Url url(source);
    const std::string commit(text::strip(url.fragment, "#"));
    const std::string folder = url.parameter("subdirectory");
    url.query = url.fragment = "";
    return repository(url.str(), commit, folder);
}

Targets read_uv_lock(const ConfigValue& lock, const std::string& file, const MarkerTest& holds) {
    Targets targets;
    for (const ConfigValue* const package : reachable(lock["package"].items, holds, file)) {
        const ConfigValue& source = (*package)["source"];
        const ConfigValue& sdist = (*package)["sdist"];
        std::string place = text_under(source, {"url", "path", "directory", "editable"});
        if (source.has("git")) {
            place = uv_repository(source["git"].text);
        } else if (source.has("registry")) {
            place = sdist.has("path") ? path::join(source["registry"].text, sdist["path"].text)
                                      : sdist["url"].text;
        }
        const std::string fault = fault_in_uv_package(*package);
        // The project itself is not one of its dependencies.
        if (!fault.empty() || (!source.has("virtual") && place != ".")) {
            refuse_for(fault, targets.emplace_back(
                                  locked(*package, place, file, source["subdirectory"].text)));
            targets.back().hashes = hashes_in(sdist);
        }
    }
    return targets;
}

ConfigValue parse_lock(const std::string& file) {
    const std::string source = read_saved_text(file);
    const auto is_separator = [](char c) { return c == ',' || c == '=' || c == '.' || c == '['; };
    if (std::ranges::count_if(source, is_separator) > most_lock_separators) {
        throw Error(ErrorKind::usage, "passes the limit of 2,000,000 of the characters , = . and [")
            .at(file);
    }
    ConfigValue lock = project::parse_toml(source, file);
    if (lock["package"].items.size() + lock["packages"].items.size() > most_listed_packages) {
        throw Error(ErrorKind::usage, "passes the limit of 10,000 packages").at(file);
    }
    return lock;
}

}  // namespace

Targets read_lock_file(const std::string& file, const MarkerTest& holds) {
    try {
        const ConfigValue lock = parse_lock(file);
        const std::string version = text_under(lock, {"lock-version", "version"});
        if (version.empty()) {
            throw Error(ErrorKind::usage,
                        text::quoted(file) + " is neither a uv.lock nor a pylock.toml")
                .with_hint("have its tool export it as requirements.txt or pylock.toml");
        }
        if (text::partition(version, ".").before != "1") {
            throw Error(ErrorKind::usage,
                        text::quoted(file) + " has the unknown version " + text::quoted(version));
        }
        const bool is_pylock = lock.has("lock-version");
        Targets targets =
            is_pylock ? read_pylock(lock, file, holds) : read_uv_lock(lock, file, holds);
        // Such a key may bear on any package, or add one.
        if (const std::string fault = fault_in_lock(lock, is_pylock ? "pylock" : "uv");
            !fault.empty()) {
            targets.resize(std::max<std::size_t>(targets.size(), 1),
                           {.label = file, .named_at = {path::real(file)}});
            std::ranges::for_each(targets, [&](Target& target) { target.refuse(fault); });
        }
        return targets;
    } catch (const Error& error) {
        throw Error(ErrorKind::usage, error.what());
    }
}

}  // namespace pyext::sources
