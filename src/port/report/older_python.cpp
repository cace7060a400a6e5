#include "port/report/older_python.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "os/url.hpp"
#include "port/checking/removed_names.hpp"

namespace pyext::port {
namespace {

constexpr int oldest_python = 5;

bool is_wheel_for(const std::string& url, int minor) {
    const std::string name = path::basename(Url::decode(Url(url).path));
    const Strings parts = text::split(name, "-");
    if (!name.ends_with(".whl") || parts.size() < 5) {
        return false;
    }
    const std::string& platform = parts.back();
    const std::string& abi = parts[parts.size() - 2];
    const std::string machine(text::partition(PYEXT_MULTIARCH, "-").before);
    const auto fits = [&](const std::string& tag) {
        const auto own = text::to_integer(tag.substr(std::min<std::size_t>(3, tag.size())));
        const bool is_open_ended = tag.starts_with("py3") || abi == "abi3";
        return (tag.starts_with("py3") || tag.starts_with("cp3")) &&
               (is_open_ended ? own.value_or(0) <= minor : own == minor);
    };
    return (platform == "any.whl" ||
            (text::contains(platform, "linux") && !platform.starts_with("musl") &&
             text::contains(platform, machine))) &&
           std::ranges::any_of(text::split(parts[parts.size() - 3], "."), fits);
}

bool has_wheel_for(const Release& release, int minor) {
    return std::ranges::any_of(release.files,
                               [&](const std::string& url) { return is_wheel_for(url, minor); });
}

/// Whether the trouble has a cause that is known to start with a certain Python.
bool is_dated(const PinReport& pin, const Release* release, int target) {
    if (pin.availability.is_usable()) {
        return std::ranges::all_of(pin.findings, [&](const Finding& finding) {
            // With no change, no package is newer than the others expect.
            return finding.is_unchecked || finding.owner != finding.package ||
                   !finding.provider.empty() || removal_of(finding.name, target) != nullptr;
        });
    }
    for (int minor = oldest_python; release != nullptr && minor < target; ++minor) {
        if (has_wheel_for(*release, minor)) {
            return true;
        }
    }
    return pin.availability.kind == Availability::Kind::other_python;
}

bool works_on(const PinReport& pin, const Release* release, int minor, int target) {
    if (std::ranges::any_of(pin.findings, [&](const Finding& finding) {
            const Removal* const removal = removal_of(finding.name, target);
            return removal != nullptr && removal->minor <= minor;
        })) {
        return false;
    }
    if (release == nullptr) {
        return true;
    }
    // The latest patch release, since that is what one would install.
    return release->allows_python("3." + std::to_string(minor) + ".99") &&
           (pin.availability.is_usable() || !is_dated(pin, release, target) ||
            has_wheel_for(*release, minor) ||
            (pin.availability.kind == Availability::Kind::other_python &&
             release->files.size() == 1));
}

}  // namespace

OlderPython older_python_for(const Report& report, Catalog& catalog) {
    if (report.changes.empty() && report.is_success()) {
        return {report.minor};
    }
    const auto release_of = [&](const std::string& name, const PinReport& pin) {
        return standards::Version::try_parse(pin.version) ? catalog.find(name, pin.version)
                                                          : nullptr;
    };
    OlderPython older{report.minor - 1};
    for (const std::string& name : report.needed_by_dependencies) {
        if (const Removal* const removal = removal_of(name, report.minor)) {
            older.minor = std::min(older.minor, removal->minor - 1);
        }
    }
    const auto works = [&](const auto& entry) {
        return works_on(entry.second, release_of(entry.first, entry.second), older.minor,
                        report.minor);
    };
    while (older.minor >= oldest_python && !std::ranges::all_of(report.pins, works)) {
        --older.minor;
    }
    older.minor = older.minor < oldest_python ? 0 : older.minor;
    for (const auto& [name, pin] : report.pins) {
        if (!is_dated(pin, release_of(name, pin), report.minor)) {
            older.undecided.push_back(name);
        }
    }
    return older;
}

}  // namespace pyext::port
