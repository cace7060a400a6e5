#include "release/bundling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"

namespace pyext::release {
namespace {

constexpr const char* kept_licences = "pyext-licenses";
/// No user can make this folder, so a library finds no settings or plug-ins there.
constexpr std::string_view shipped_prefix = "/nonexistent";

struct CondaPackage {
    std::string prefix;
    std::string name;
    std::string version;
    std::string licence;
    std::string download;  ///< Where it was unpacked.
    Strings files{};       ///< Whole paths.
    Strings relocated{};   ///< The binary ones into which the installer has written the prefix.
};

CondaPackage read_conda_package(const std::string& prefix, const std::string& file) try {
    const auto record = nlohmann::json::parse(os::read_file(file));
    const auto field = [&](const char* key) {
        return record.contains(key) && record[key].is_string() ? record[key].get<std::string>()
                                                               : "";
    };
    CondaPackage package{prefix, field("name"), field("version"), field("license"),
                         field("extracted_package_dir")};
    for (const auto& entry : record.at("paths_data").at("paths")) {
        package.files.push_back(path::join(prefix, entry.at("_path").get<std::string>()));
        if (entry.contains("file_mode") && entry["file_mode"] == "binary") {
            package.relocated.push_back(package.files.back());
        }
    }
    return package;
} catch (const nlohmann::json::exception&) {
    throw Error(ErrorKind::file, text::quoted(file) + " is damaged")
        .with_hint("run `pyext cache clear`");
}

/// Sorted by name; none if there is no `prefix`.
std::vector<CondaPackage> conda_packages_in(const std::string& prefix) {
    std::vector<CondaPackage> packages;
    const std::string folder = path::join(prefix, "conda-meta");
    for (const std::string& name : prefix.empty() ? Strings() : os::list_names(folder)) {
        if (name.ends_with(".json")) {
            packages.push_back(read_conda_package(path::real(prefix), path::join(folder, name)));
        }
    }
    std::ranges::sort(packages, {}, &CondaPackage::name);
    return packages;
}

/// Each C string keeps its place, as when the installer wrote the prefix.
void hide_prefix(const std::string& file, const std::string& prefix) {
    std::string bytes = os::read_file(file);
    for (std::size_t at = bytes.find(prefix); at != std::string::npos;
         at = bytes.find(prefix, at)) {
        const std::size_t size = std::min(bytes.find('\0', at), bytes.size()) - at;
        std::string shorter = text::replace(bytes.substr(at, size), prefix, shipped_prefix);
        shorter.resize(size);
        bytes.replace(at, size, shorter);
    }
    os::publish_file(file, bytes, os::status(file).mode);
}

/// auditwheel names a copy by its source and the start of that one's SHA-256.
bool is_source_of_copy(const std::string& file, const std::string& copy) {
    constexpr std::size_t hash_digits = 8;
    const std::string name = path::basename(file);
    const auto [stem, suffix, has_suffix] = text::partition(name, ".");
    return copy.starts_with(std::string(stem) + "-") && os::is_file(file) &&
           copy == fmt::format("{}-{}.{}", stem,
                               os::to_hex(os::sha256_of_file(file)).substr(0, hash_digits), suffix);
}

std::string add_licence(UnpackedWheel& wheel, const CondaPackage& package) {
    const check::Members texts =
        check::members_below(path::join(package.prefix, kept_licences, package.name));
    for (const archive::ZipMember& member : texts) {
        wheel.add_to_dist_info(path::join("licenses/bundled", package.name, member.name),
                               member.file);
    }
    return fmt::format("{} {} ({}{})", package.name, package.version,
                       package.licence.empty() ? "no stated licence" : package.licence,
                       texts.empty() ? "; add its licence text yourself" : "");
}

}  // namespace

void prepare_for_bundling(const std::string& prefix) {
    for (const CondaPackage& package : conda_packages_in(prefix)) {
        for (const auto& member :
             check::members_below(path::join(package.download, "info/licenses"))) {
            const std::string kept = path::join(prefix, kept_licences, package.name, member.name);
            os::make_directories(path::dirname(kept));
            os::write_file(kept, os::read_file(member.file));
        }
        for (const std::string& file : package.relocated) {
            if (path::is_within(file, path::join(package.prefix, "lib"))) {
                hide_prefix(file, prefix);
            }
        }
    }
}

Strings packages_compiled_in(const Inputs& inputs, const Toolchain& tools) {
    Strings names;
    for (CondaPackage& package : conda_packages_in(tools.libraries)) {
        std::erase_if(package.files, [&](const auto& file) { return !inputs.read.contains(file); });
        // One whose shared library was linked counts only if that is copied.
        if (!package.files.empty() && std::ranges::none_of(package.files, [](const auto& file) {
                return elf_machine(file).has_value();
            })) {
            names.push_back(package.name);
        }
    }
    return names;
}

Strings add_licences(UnpackedWheel& wheel, const Strings& copies, const Strings& compiled_in,
                     const Toolchain& tools) {
    Strings lines;
    Strings unclaimed = copies;
    const auto claims_a_copy = [&](const CondaPackage& package) {
        return std::erase_if(unclaimed, [&](const std::string& copy) {
                   return std::ranges::any_of(package.files, [&](const std::string& file) {
                       return is_source_of_copy(file, copy);
                   });
               }) != 0;
    };
    for (const CondaPackage& package : conda_packages_in(tools.libraries)) {
        if (claims_a_copy(package)) {
            lines.push_back(add_licence(wheel, package));
        } else if (text::is_among(package.name, compiled_in)) {
            lines.push_back(add_licence(wheel, package) + ", only its headers or static libraries");
        }
    }
    // Such as libgomp.
    for (const CondaPackage& package : conda_packages_in(unclaimed.empty() ? "" : tools.prefix)) {
        if (claims_a_copy(package)) {
            lines.push_back(add_licence(wheel, package));
        }
    }
    for (const std::string& copy : unclaimed) {
        lines.push_back(copy + " (from this machine; add its licence text yourself)");
    }
    return lines;
}

}  // namespace pyext::release
