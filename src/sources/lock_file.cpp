#include <algorithm>
#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "sources/targets.hpp"
#include "standards/names.hpp"

namespace pyext::sources {
namespace {

using project::ConfigValue;
using Kind = Target::Kind;

/// One about extras or groups counts as true: the audit is of all that the lock can install.
bool may_hold(const ConfigValue& entry, const MarkerTest& holds) {
    const std::string& marker = entry["marker"].text;
    return marker.empty() || text::contains(marker, "extra") ||
           text::contains(marker, "dependency_groups") || holds(standards::Marker::parse(marker));
}

/// The first of them that is there.
std::string text_under(const ConfigValue& table, std::initializer_list<std::string_view> keys) {
    const auto* const key =
        std::ranges::find_if(keys, [&](std::string_view each) { return table.has(each); });
    return key == keys.end() ? "" : table[*key].text;
}

/// A lock may give no place for an sdist, which then has to be looked up.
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
    if (place.empty() && package.has("wheels")) {
        target.kind = Kind::no_sdist;
    } else if (place.empty()) {
        target.kind = Kind::unsupported;
        target.source = "the lock names no wheel, and no source of a kind that pyext knows";
    }
    return target;
}

std::string repository(const std::string& url, const std::string& commit,
                       const std::string& folder) {
    return "git+" + url + "@" + commit +
           (folder.empty() ? "" : "#subdirectory=" + Url::encode(folder));
}

Targets read_pylock(const ConfigValue& lock, const std::string& file, const MarkerTest& holds) {
    Targets targets;
    for (const ConfigValue& package : lock["packages"].items) {
        if (!may_hold(package, holds)) {
            continue;
        }
        const ConfigValue& archive = package[package.has("sdist") ? "sdist" : "archive"];
        const ConfigValue& vcs = package["vcs"];
        std::string place =
            text_under(archive, {"path", "url"}) + package["directory"]["path"].text;
        if (vcs["type"].text == "git") {
            const std::string folder = path::join(path::dirname(file), vcs["path"].text);
            place = repository(
                vcs.has("url") ? vcs["url"].text : Url::of_file(path::absolute(folder)).str(),
                vcs["commit-id"].text, vcs["subdirectory"].text);
        }
        const std::string subdirectory =
            archive["subdirectory"].text + package["directory"]["subdirectory"].text;
        if (place == "." && subdirectory.empty()) {
            continue;
        }
        targets.push_back(locked(package, place, file, subdirectory));
        for (const ConfigValue& hash : archive["hashes"].items) {
            targets.back().hashes.push_back(hash.key + ":" + hash.text);
        }
    }
    return targets;
}

bool is_in_workspace(const ConfigValue& package) {
    return package["source"].has("editable") || package["source"].has("virtual");
}

/// uv has its markers on the edges of the graph. With no workspace, as for a script, all count.
std::set<const ConfigValue*> reachable(const std::vector<ConfigValue>& packages,
                                       const MarkerTest& holds) {
    const bool has_roots = std::ranges::any_of(packages, is_in_workspace);
    std::set<const ConfigValue*> reached;
    std::set<const ConfigValue*> needed_somewhere;
    std::vector<const ConfigValue*> pending;
    const auto each_edge = [&](const ConfigValue& package, const auto& visit) {
        std::vector<ConfigValue> lists = package["optional-dependencies"].items;
        std::ranges::copy(package["dev-dependencies"].items, std::back_inserter(lists));
        lists.push_back(package["dependencies"]);
        for (const ConfigValue& list : lists) {
            for (const ConfigValue& edge : list.items) {
                for (const ConfigValue& other : packages) {
                    if (other["name"].text == edge["name"].text &&
                        (!edge.has("version") || other["version"].text == edge["version"].text)) {
                        visit(edge, other);
                    }
                }
            }
        }
    };
    for (const ConfigValue& package : packages) {
        each_edge(package, [&](const ConfigValue&, const ConfigValue& other) {
            needed_somewhere.insert(&other);
        });
    }
    for (const ConfigValue& package : packages) {
        if (!has_roots || is_in_workspace(package) || !needed_somewhere.contains(&package)) {
            reached.insert(&package);
            pending.push_back(&package);
        }
    }
    while (!pending.empty()) {
        const ConfigValue& package = *pending.back();
        pending.pop_back();
        each_edge(package, [&](const ConfigValue& edge, const ConfigValue& other) {
            if (may_hold(edge, holds) && reached.insert(&other).second) {
                pending.push_back(&other);
            }
        });
    }
    return reached;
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
    for (const ConfigValue* const package : reachable(lock["package"].items, holds)) {
        const ConfigValue& source = (*package)["source"];
        const ConfigValue& sdist = (*package)["sdist"];
        std::string place = text_under(source, {"url", "path", "directory", "editable"});
        if (source.has("git")) {
            place = uv_repository(source["git"].text);
        } else if (source.has("registry")) {
            place = sdist.has("path") ? path::join(source["registry"].text, sdist["path"].text)
                                      : sdist["url"].text;
        }
        // The project itself is not one of its dependencies.
        if (!source.has("virtual") && place != ".") {
            targets.push_back(locked(*package, place, file, source["subdirectory"].text));
            targets.back().hashes = text::split(sdist["hash"].text);
        }
    }
    return targets;
}

}  // namespace

Targets read_lock_file(const std::string& file, const MarkerTest& holds) {
    try {
        const ConfigValue lock = project::parse_toml(os::read_text(file), file);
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
        return lock.has("lock-version") ? read_pylock(lock, file, holds)
                                        : read_uv_lock(lock, file, holds);
    } catch (const Error& error) {
        throw Error(ErrorKind::usage, error.what());
    }
}

}  // namespace pyext::sources
