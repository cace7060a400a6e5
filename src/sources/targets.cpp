#include "sources/targets.hpp"

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "sources/fetch.hpp"
#include "sources/project_source.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::sources {
namespace {

using Kind = Target::Kind;

bool has_suffix(std::string_view name, std::string_view suffixes) {
    return text::any_listed(
        suffixes, [&](std::string_view suffix) { return text::lower(name).ends_with(suffix); });
}

bool is_sdist_name(std::string_view name) {
    return has_suffix(name, ".tar.gz .tgz .tar.bz2 .tbz .tar.xz .txz .tar .zip");
}

/// Empty for a project's folder.
Targets archives_in(const std::string& folder) {
    Strings names = os::list_names(folder);
    const Strings signs = project_file_names();
    if (std::ranges::find_first_of(names, signs) != names.end()) {
        return {};
    }
    std::ranges::sort(names);
    Targets targets;
    for (const bool wants_sdists : {true, false}) {
        for (const std::string& name : names) {
            const bool is_listed =
                std::ranges::count(targets, package_of_archive(name), &Target::package) != 0;
            if (wants_sdists ? is_sdist_name(name) : name.ends_with(".whl") && !is_listed) {
                const std::string file = path::join(folder, name);
                targets.push_back(target_at(file, ""));
                targets.back().named_at = {path::real(file)};
            }
        }
    }
    return targets;
}

}  // namespace

std::string package_of_archive(const std::string& file) {
    const std::string name = path::basename(file);
    for (std::size_t at = name.find('-'); at != std::string::npos; at = name.find('-', at + 1)) {
        const std::string rest = name.substr(at + 1);
        const std::string_view digits(rest.begin(), std::ranges::find_if_not(rest, text::is_digit));
        const bool starts_version =
            !digits.empty() && text::contains(".-", rest.substr(digits.size(), 1));
        if (starts_version && (is_sdist_name(name) || name.ends_with(".whl"))) {
            return standards::canonical_name(name.substr(0, at));
        }
    }
    return "";
}

Target target_at(const std::string& place, const std::string& base, std::string subdirectory) {
    const Url url(place);
    const bool is_url = !url.scheme.empty();
    const std::string file = is_url ? Url::decode(url.path) : place;
    Target target{.label = url.redacted(),
                  .source = is_url ? place : path::join(base, place),
                  .package = package_of_archive(file)};
    if (file.ends_with(".whl")) {
        target.kind = Kind::no_sdist;
    } else if (place.starts_with("git+")) {
        target.kind = Kind::repository;
    } else if (is_url && os::is_directory(url.local_path().value_or(""))) {
        target.source = *url.local_path();
    } else if (is_url) {
        target.kind = Kind::url;
    }
    subdirectory = subdirectory.empty() ? url.parameter("subdirectory") : subdirectory;
    if (subdirectory.empty() || target.kind == Kind::repository) {
        return target;
    }
    if (target.kind == Kind::path && os::is_directory(target.source)) {
        target.source = path::join(target.source, subdirectory);
    } else {
        target.kind = Kind::unsupported;
        target.source = "its project is in " + text::quoted(subdirectory) +
                        " of an archive; unpack that, and audit the folder";
    }
    return target;
}

Targets targets_in_list(const std::string& file, const MarkerTest& holds) {
    return has_suffix(file, ".lock .toml") ? read_lock_file(file, holds)
                                           : read_requirements_file(file, holds);
}

Targets targets_of_operand(const std::string& operand, const MarkerTest& holds) {
    if (!os::exists(operand) && is_pinned_requirement(operand)) {
        try {
            const auto requirement = standards::Requirement::parse(operand);
            return {
                {operand, Kind::requirement, operand, standards::canonical_name(requirement.name)}};
        } catch (const Error& error) {
            throw Error(ErrorKind::usage, error.message());
        }
    }
    const std::string name = path::basename(operand);
    if (os::is_file(operand) &&
        (has_suffix(name, ".txt .in .lock") || name.starts_with("pylock."))) {
        return targets_in_list(operand, holds);
    }
    if (Targets archives = archives_in(operand); !archives.empty() && !operand.empty()) {
        return archives;
    }
    const bool is_file = os::is_file(operand);
    return {{.label = operand,
             .source = operand,
             .package = is_file ? package_of_archive(operand) : "",
             .named_at = {is_file ? path::real(operand) : ""}}};
}

}  // namespace pyext::sources
