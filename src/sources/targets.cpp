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

/// Those of `names` that are wheels of the same release as `sdist`.
Strings wheels_beside(const std::string& sdist, const Strings& names) {
    const std::string package = package_of_archive(sdist);
    Strings wheels;
    for (const std::string& name : names) {
        if (name.ends_with(".whl") && !package.empty() && package_of_archive(name) == package) {
            const std::string version = "-" + text::split(name, "-").at(1);
            if (text::contains(sdist, version + ".t") || sdist.ends_with(version + ".zip")) {
                wheels.push_back(name);
            }
        }
    }
    return wheels;
}

/// Without a password. The `@` before a Git revision is not the end of one.
std::string label_of(const Url& url) {
    const auto [path, revision, found] = text::rpartition(url.path, "@");
    if (!found || !url.scheme.starts_with("git+") || text::contains(revision, "/")) {
        return url.redacted();
    }
    return Url(url.scheme + "://" + url.authority + std::string(path)).redacted() + "@" +
           std::string(revision);
}

void check_fragment(const Url& url, Target& target) {
    const bool is_file = target.kind == Kind::url || target.kind == Kind::no_sdist;
    for (const std::string& pair : text::split(text::strip(url.fragment, "#"), "&")) {
        const auto [key, value, found] = text::partition(pair, "=");
        if (!pair.empty() && key != "egg" && key != "subdirectory" &&
            !(is_file && is_hash_algorithm(key))) {
            // What follows a `#` in a password is no key.
            target.refuse("pyext does not understand " +
                          (found && !text::contains(pair, "@") ? text::quoted(key) + " in " : "") +
                          "the fragment of its URL");
        }
    }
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
                targets.back().wheels = wants_sdists ? wheels_beside(name, names) : Strings{name};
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

void Target::refuse(std::string why) {
    if (kind != Kind::unsupported) {
        kind = Kind::unsupported;
        source = std::move(why);
    }
}

bool is_hash_algorithm(std::string_view name) {
    return text::any_listed(
        "md5 sha1 sha224 sha256 sha384 sha512 sha3_224 sha3_256 sha3_384 sha3_512 blake2b "
        "blake2b_256 blake2s",
        [&](std::string_view known) { return known == name; });
}

Target target_at(const std::string& place, const std::string& base, std::string subdirectory) {
    const Url url(place);
    const bool is_url = !url.scheme.empty();
    const std::string file = is_url ? Url::decode(url.path) : place;
    Target target{.label = label_of(url),
                  .source = is_url ? place : path::join(base, place),
                  .package = package_of_archive(file)};
    const std::string local = is_url ? url.local_path().value_or("") : target.source;
    const bool is_folder = !place.empty() && os::is_directory(local);
    subdirectory = subdirectory.empty() ? url.parameter("subdirectory") : subdirectory;
    if (place.starts_with("git+")) {
        target.kind = Kind::repository;
    } else if (is_folder) {
        target.source = subdirectory.empty() ? local : path::join(local, subdirectory);
    } else if (file.ends_with(".whl")) {
        target.kind = Kind::no_sdist;
        target.wheels = {path::basename(file)};
    } else {
        target.kind = is_url ? Kind::url : Kind::path;
        target.subdirectory = subdirectory;
        if (!subdirectory.empty() && !path::stays_inside(path::normalize(subdirectory))) {
            target.refuse("its subdirectory leads out of the archive");
        }
    }
    if (is_url) {
        check_fragment(url, target);
    }
    return target;
}

Targets targets_in_list(const std::string& file, const MarkerTest& holds,
                        const ListContext& context) {
    return has_suffix(file, ".lock .toml") ? read_lock_file(file, holds)
                                           : read_requirements_file(file, holds, context);
}

Targets targets_of_operand(const std::string& operand, const MarkerTest& holds,
                           const ListContext& context) {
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
        return targets_in_list(operand, holds, context);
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
