#include "project/installed.hpp"

#include <algorithm>
#include <map>
#include <mutex>
#include <set>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::project {
namespace {

using Distributions = std::vector<InstalledDistribution>;

/// `Foo_Bar-1.0.dist-info` and `foo.bar.egg-info` both give `foo-bar`.
std::string name_in_entry(const std::string& entry) {
    const std::string stem = path::without_extension(entry);
    return standards::canonical_name(text::partition(stem, "-").before);
}

Distributions list_distributions(const std::string& folder) {
    Distributions found;
    for (const std::string& entry : os::list_names(folder)) {
        const std::string lowered = text::lower(entry);
        if (lowered.ends_with(".dist-info") || lowered.ends_with(".egg-info")) {
            found.push_back({name_in_entry(entry), path::join(folder, entry)});
        } else if (lowered == "egg-info" && folder.ends_with(".egg")) {
            found.push_back({name_in_entry(path::basename(folder)), path::join(folder, entry)});
        }
    }
    std::ranges::sort(found, {}, &InstalledDistribution::metadata_path);
    return found;
}

Distributions distributions_in(const std::string& folder) {
    struct Listing {
        os::FileStatus status;
        Distributions distributions;
    };
    static std::mutex lock;
    static std::map<std::string, Listing> listings;

    const os::FileStatus status = os::status(folder);
    const std::scoped_lock guard(lock);
    Listing& listing = listings[folder];
    if (listing.status != status) {
        listing = {status, list_distributions(folder)};
    }
    return listing.distributions;
}

}  // namespace

std::string InstalledDistribution::version() const {
    // The last form is distutils' `.egg-info`, which is one file.
    for (const std::string& file : {path::join(metadata_path, "METADATA"),
                                    path::join(metadata_path, "PKG-INFO"), metadata_path}) {
        if (os::is_file(file)) {
            const std::string metadata = "\n" + os::read_text(file);
            const std::string_view onward = text::partition(metadata, "\nVersion:").after;
            return std::string(text::strip(text::partition(onward, "\n").before));
        }
    }
    return {};
}

Distributions installed_distributions(const Strings& search_path) {
    Distributions all;
    std::set<std::string> names;
    for (const std::string& entry : search_path) {
        for (InstalledDistribution& distribution : distributions_in(entry.empty() ? "." : entry)) {
            if (names.insert(distribution.name).second) {
                all.push_back(std::move(distribution));
            }
        }
    }
    return all;
}

bool is_replaced_by_pyext(const std::string& name) {
    return name == "setuptools" || name == "distribute" || name == "wheel";
}

Strings requirements_to_install(const Strings& requirements) {
    Strings lines;
    for (const std::string& line : requirements) {
        auto wanted = standards::Requirement::parse(line);
        wanted.marker.reset();
        if (!is_replaced_by_pyext(standards::canonical_name(wanted.name))) {
            lines.push_back(wanted.str());
        }
    }
    return lines;
}

Strings unmet_requirements(const Strings& requirements, const Strings& search_path) {
    const Distributions installed = installed_distributions(search_path);
    Strings unmet = requirements_to_install(requirements);
    std::erase_if(unmet, [&](const std::string& line) {
        const auto wanted = standards::Requirement::parse(line);
        const auto found = std::ranges::find(installed, standards::canonical_name(wanted.name),
                                             &InstalledDistribution::name);
        return found != installed.end() && wanted.specifier.contains(found->version());
    });
    return unmet;
}

Strings unproven_requirements(const Strings& requirements, const Strings& search_path) {
    const Strings unmet = unmet_requirements(requirements, search_path);
    Strings unproven = requirements_to_install(requirements);
    std::erase_if(unproven, [&](const std::string& line) {
        const auto wanted = standards::Requirement::parse(line);
        return wanted.extras.empty() && wanted.url.empty() && !text::is_among(line, unmet);
    });
    return unproven;
}

void require_installed(const Strings& requirements, const Strings& search_path,
                       const std::string& python, const std::string& asker) {
    const Distributions installed = installed_distributions(search_path);
    Strings faults;
    Strings command = {python, "-m", "pip", "install"};
    for (const std::string& line : unmet_requirements(requirements, search_path)) {
        const auto found = std::ranges::find(
            installed, standards::canonical_name(standards::Requirement::parse(line).name),
            &InstalledDistribution::name);
        faults.push_back(text::printable(
            line + (found != installed.end() ? " (" + found->version() + " is installed)" : "")));
        command.push_back(line);
    }
    if (!faults.empty()) {
        throw Error(ErrorKind::general, "the build needs " + text::join(faults, ", "))
            .at(asker)
            .with_hint("use `pyext build --isolated`, or run: " + text::display_command(command));
    }
}

}  // namespace pyext::project
