#include "port/input/input.hpp"

#include <algorithm>
#include <map>

#include "driver/environments.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sources/installer.hpp"
#include "sources/links.hpp"
#include "sources/markers.hpp"
#include "standards/names.hpp"

namespace pyext::port {
namespace {

using TargetKind = sources::Target::Kind;

Listed listed_as(const sources::Target& target) {
    Listed listed{.kind = Listed::Kind::source, .name = target.package, .target = target};
    const auto [name, version, has_version] = text::partition(target.label, "==");
    if (target.kind == TargetKind::requirement) {
        const std::string versions = target.source.substr(target.package.size());
        const bool is_pin = sources::is_one_version(versions);
        listed.kind = is_pin ? Listed::Kind::pin : Listed::Kind::range;
        listed.versions = is_pin ? text::strip(versions, "=") : versions;
    } else if (target.is_from_index && has_version && target.kind != TargetKind::unsupported) {
        listed.kind = Listed::Kind::pin;
        listed.versions = version;
    }
    if (!listed.name.empty() && !standards::is_valid_name(listed.name) && target.is_from_index) {
        throw Error(ErrorKind::usage, text::quoted(listed.name) + " is no valid name")
            .at(target.named_at.file, target.named_at.line);
    }
    extend(listed.target.hashes, target.wheel_hashes);
    if (listed.kind == Listed::Kind::pin && !standards::Version::try_parse(listed.versions)) {
        throw Error(ErrorKind::usage, text::quoted(listed.versions) + " is no valid version")
            .at(target.named_at.file, target.named_at.line);
    }
    return listed;
}

/// A package may have several lines, if they agree.
void add_listed(std::vector<Listed>& all, Listed listed) {
    const auto same = std::ranges::find(all, listed.name, &Listed::name);
    if (same == all.end() || listed.name.empty()) {
        all.push_back(std::move(listed));
    } else if (same->kind != Listed::Kind::pin || listed.kind != Listed::Kind::pin ||
               standards::Version::parse(same->versions) !=
                   standards::Version::parse(listed.versions)) {
        throw Error(ErrorKind::usage, text::quoted(listed.target.label) + " contradicts " +
                                          text::quoted(same->target.label))
            .at(listed.target.named_at.file, listed.target.named_at.line);
    }
}

/// The pins come first.
std::vector<Listed> constraints_in(const Strings& files, const sources::MarkerTest& holds,
                                   const sources::ListContext& context) {
    std::vector<Listed> all;
    for (const std::string& file : files) {
        for (const auto& target : sources::read_requirements_file(file, holds, context)) {
            if (target.kind == TargetKind::requirement) {
                all.push_back(listed_as(target));
            }
        }
    }
    std::ranges::stable_sort(all, {}, &Listed::kind);
    return all;
}

}  // namespace

Input::Input(const std::string& given, const interpreters::TargetPython& python,
             const settings::Settings& settings)
    : file(given),
      is_lock(text::is_among(text::lower(path::extension(given)), {".lock", ".toml"})) {
    if (!os::is_file(file)) {
        throw Error(ErrorKind::usage, "cannot find the file " + text::quoted(file));
    }
    const sources::MarkerTest holds = sources::marker_test_for(python);
    // Each list is read twice, and must be the same both times.
    std::map<std::string, std::string> downloaded;
    const sources::ListContext context{[&](const std::string& url) {
        if (!downloaded.contains(url)) {
            downloaded[url] = driver::installer_for(python, settings).download_list(url);
        }
        return downloaded.at(url);
    }};
    const sources::Targets targets = sources::targets_in_list(file, holds, context);
    text = is_lock ? ListText() : ListText(file, holds, context);
    for (const sources::Target& target : targets) {
        Listed listed = listed_as(target);
        std::set<std::string> extras = text.extras_of(listed.name);
        if (listed.kind == Listed::Kind::source) {
            std::ranges::copy(text.extras_at(target.named_at), std::inserter(extras, extras.end()));
        }
        if (!extras.empty()) {
            listed.extras = "[" + text::join({extras.begin(), extras.end()}, ",") + "]";
        }
        add_listed(packages, std::move(listed));
    }
    constraints = constraints_in(text.constraint_files(), holds, context);
    if (packages.empty()) {
        throw Error(ErrorKind::usage,
                    text::quoted(file) + " names no package for Python " + python.version);
    }
    for (const auto& [name, value] : targets.front().index_variables) {
        os::set_variable(name, value);
    }
}

bool Input::has_hashes() const {
    return std::ranges::any_of(packages,
                               [](const Listed& each) { return !each.target.hashes.empty(); });
}

const Listed* Input::constraint_on(const std::string& package) const {
    const auto found = std::ranges::find(constraints, package, &Listed::name);
    return found == constraints.end() ? nullptr : &*found;
}

}  // namespace pyext::port
