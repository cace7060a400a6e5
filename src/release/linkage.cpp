#include "release/linkage.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "os/elf.hpp"
#include "os/elf_symbols.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "release/distributions.hpp"
#include "standards/names.hpp"

namespace pyext::release {
namespace {

/// The libraries that its binaries name, and that it does not hold.
std::set<std::string> needed_from_outside(const UnpackedWheel& wheel) {
    std::set<std::string> needed;
    for (const archive::ZipMember& binary : wheel.binaries()) {
        if (const auto requests = os::read_loader_requests(binary.file)) {
            needed.insert(requests->needed.begin(), requests->needed.end());
        }
    }
    for (const archive::ZipMember& binary : wheel.binaries()) {
        needed.erase(path::basename(binary.name));
    }
    return needed;
}

/// Empty if no package has recorded that file of a build environment.
std::string package_with(const std::string& file, const Target& target) {
    const std::string site = site_packages_of(build_environment_of(file), target.python.version);
    for (const Distribution& package : distributions_in(site)) {
        if (text::is_among(path::relative(file, site), package.files)) {
            return package.name;
        }
    }
    return {};
}

bool requires_package(const UnpackedWheel& wheel, const std::string& package) {
    return std::ranges::any_of(wheel.requirements(), [&](const standards::Requirement& each) {
        return standards::canonical_name(each.name) == standards::canonical_name(package);
    });
}

}  // namespace

Strings libraries_of_requirements(const UnpackedWheel& wheel, const LinkedLibraries& linked,
                                  const Target& target) {
    const std::set<std::string> needed = needed_from_outside(wheel);
    Strings names;
    for (const std::string& file : linked.of_packages) {
        const std::string name =
            needed.contains(path::basename(file)) ? path::basename(file) : soname_of(file);
        if (!needed.contains(name)) {
            continue;
        }
        const std::string package = package_with(file, target);
        if (!package.empty() && !requires_package(wheel, package)) {
            throw Error(ErrorKind::setup,
                        fmt::format("the wheel needs {} from {}, which it does not depend on",
                                    text::printable(name), text::printable(package)))
                .with_hint(
                    "add that package to the project's dependencies, or take the library from a "
                    "conda-forge package in `libraries` of [tool.pyext.release]");
        }
        names.push_back(name);
    }
    return names;
}

void check_against_old_glibc(const UnpackedWheel& wheel, const LinkedLibraries& linked,
                             const Target& target, const Policy& policy) {
    std::map<std::string, std::string> users;
    Strings suppliers = linked.others;
    extend(suppliers, linked.of_packages);
    for (const archive::ZipMember& binary : wheel.binaries()) {
        if (elf_machine(binary.file) != target.architecture().elf_machine) {
            continue;
        }
        suppliers.push_back(binary.file);
        for (const std::string& symbol : os::undefined_symbols(binary.file)) {
            if (os::is_defined_in_process(symbol)) {
                users.emplace(symbol, binary.name);
            }
        }
    }
    // Python has loaded libm, libpthread and their like.
    for (const auto& member : check::members_below(path::join(target.tools->sysroot(), "lib64"))) {
        suppliers.push_back(member.file);
    }
    suppliers.push_back(target.tools->find_file("libstdc++.so.6"));
    suppliers.push_back(target.tools->find_file("libgcc_s.so.1"));
    for (auto file = suppliers.begin(); file != suppliers.end() && !users.empty(); ++file) {
        for (const std::string& symbol : os::defined_symbols(*file)) {
            users.erase(symbol);
        }
    }
    if (!users.empty()) {
        throw Error(ErrorKind::platform,
                    fmt::format("{} uses {}, which neither glibc {} nor a linked library has",
                                text::printable(users.begin()->second),
                                text::printable(users.begin()->first), policy.glibc))
            .with_hint("it would load only on systems like this one; do without that symbol");
    }
}

}  // namespace pyext::release
