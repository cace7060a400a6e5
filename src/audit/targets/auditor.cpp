#include "audit/targets/auditor.hpp"

#include <algorithm>
#include <array>

#include "audit/audit.hpp"
#include "audit/targets/conditions.hpp"
#include "driver/environments.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "sources/fetch.hpp"
#include "sources/project_source.hpp"
#include "standards/names.hpp"
#include "store/digest.hpp"

namespace pyext::audit {
namespace {

/// With its hash in it, a URL is fetched only once.
std::string pinned_url(const sources::Target& target) {
    const bool has_one = target.hashes.size() == 1 && target.hashes.front().starts_with("sha256:");
    return has_one && !text::contains(target.source, "#")
               ? target.source + "#" + text::replace(target.hashes.front(), ":", "=")
               : target.source;
}

/// A lock may be installed with either tool.
bool takes_wheels(const sources::Installer& installer, const std::string& package) {
    return std::ranges::none_of(std::array{false, true}, [&](bool is_uv) {
        return sources::ReleasePolicy(installer.settings(), is_uv, {}, package).takes_only_wheels ==
               false;
    });
}

void rethrow_interrupt(const Error& error) {
    if (error.kind() == ErrorKind::interrupted) {
        throw Error(error);
    }
}

}  // namespace

Auditor::Auditor(interpreters::TargetPython python, settings::Settings settings,
                 bool is_metadata_only)
    : python_(std::move(python)),
      settings_(std::move(settings)),
      is_metadata_only_(is_metadata_only),
      conditions_(audit_conditions(python_, settings_)) {}

Auditor::Source Auditor::find_source(const std::string& place) {
    if (os::is_directory(place)) {
        sources::require_project(place, place, ErrorKind::file);
        return {path::real(place)};
    }
    if (!os::is_file(place)) {
        throw Error(ErrorKind::file, "there is no such folder, script or sdist");
    }
    // A file that is itself a link must not decide which tree is copied.
    const std::string folder = path::real(path::join(".", path::dirname(place)));
    const std::string name = path::basename(place);
    if (name.ends_with(".py") || name == "pyproject.toml" || name == "setup.cfg") {
        return {folder, name.ends_with(".py") ? name : ""};
    }
    if (name.ends_with(".whl")) {
        throw Error(ErrorKind::file, "a wheel has no build script; audit its sdist");
    }
    return {path::real(place)};
}

TargetReport Auditor::audit_source(const Source& source) const {
    TargetReport report;
    try {
        BuildObserver observer(report);
        settings::Settings settings = settings_;
        if (!source.root.empty()) {
            settings.project_root = source.root;
        }
        static_cast<void>(driver::build(
            {.source = source.path,
             .goal = {.kind = ipc::Goal::Kind::audit,
                      .words = {is_metadata_only_ ? "metadata" : "wheel", source.part}},
             .python = python_,
             .settings = settings,
             .observer = &observer}));
    } catch (const Error& error) {
        rethrow_interrupt(error);
        report.problem = error.what();
        report.was_cut_short = true;
    }
    return report;
}

TargetReport Auditor::audit_sdist(const Source& sdist, const std::string& sha256) const {
    if (!conditions_) {
        return audit_source(sdist);
    }
    const Strings key = {sha256, sdist.part, *conditions_, is_metadata_only_ ? "metadata" : "wheel",
                         settings_.isolated
                             ? sources::InstallerSettings(python_, settings_, sdist.path).digest()
                             : ""};
    const auto records = store::open_cache(settings_, store::Warnings::silent);
    const std::string name = store::digest_of_fields(key);
    try {
        if (auto known =
                read_json_report(records ? records->get(store::RecordKind::audit, name) : "");
            known.size() == 1) {
            records->mark_used(store::RecordKind::audit, name);
            return std::move(known.front());
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it is not there, or is damaged.
    }
    TargetReport report = audit_source(sdist);
    if (records && report.has_started && !report.was_cut_short) {
        records->put(store::RecordKind::audit, name, as_stored(report));
    }
    return report;
}

TargetReport Auditor::audit_release(const sources::Target& target) const {
    using Kind = sources::Target::Kind;
    const sources::Installer installer = driver::installer_for(python_, settings_);
    sources::Release release;
    if (target.kind == Kind::requirement) {
        // The index is asked each time, since it may have replaced a file or added one.
        release = installer.find_release(target.source, target.release_options, target.hashes);
    } else {
        release.sdist = target.kind == Kind::no_sdist ? "" : pinned_url(target);
        release.comes_as_wheel =
            !target.wheels.empty() &&
            (release.sdist.empty() || takes_wheels(installer, target.package)) &&
            installer.can_install_any(target.wheels);
    }
    TargetReport report{.has_sdist = false};
    if (!release.sdist.empty()) {
        store::KeptFolders kept(settings_);
        const std::string sdist = target.kind == Kind::path
                                      ? path::real(target.source)
                                      : sources::fetch_url(installer, kept, release.sdist);
        const std::string sha256 = os::to_hex(os::sha256_of_file(sdist));
        sources::check_hashes(target, sdist, sha256, installer);
        report = audit_sdist({sdist, target.subdirectory}, sha256);
        report.sha256 = sha256;
    }
    report.version = release.version;
    report.installed_from = release.comes_as_wheel ? InstalledFrom::wheel
                            : report.has_sdist     ? InstalledFrom::source
                                                   : InstalledFrom::nothing;
    return report;
}

TargetReport Auditor::fetch_and_audit(const sources::Target& target) const {
    using Kind = sources::Target::Kind;
    if (target.kind == Kind::unsupported) {
        return {.problem = target.source};
    }
    const bool is_tree =
        target.kind == Kind::repository ||
        (target.kind == Kind::path && os::is_directory(find_source(target.source).path));
    if (!is_tree) {
        return audit_release(target);
    }
    if (!target.hashes.empty()) {
        return {.problem = "it has a hash, which cannot be checked for a folder or a repository"};
    }
    std::optional<store::KeptFolders> kept;
    const bool is_clone = target.kind == Kind::repository;
    Source source =
        find_source(is_clone ? sources::fetch_repository(kept.emplace(settings_), target.source)
                             : target.source);
    source.root = is_clone ? sources::checkout_around(source.path) : "";
    TargetReport report = audit_source(source);
    report.installed_from = InstalledFrom::source;
    return report;
}

TargetReport Auditor::report_on(const sources::Target& target) const {
    for (const auto& [name, value] : target.index_variables) {
        os::set_variable(name, value);
    }
    try {
        return fetch_and_audit(target);
    } catch (const Error& error) {
        rethrow_interrupt(error);
        return {.problem = error.what()};
    }
}

void identify(const sources::Target& target, TargetReport& report) {
    const bool is_range = target.kind == sources::Target::Kind::requirement &&
                          !sources::is_one_version(target.source.substr(std::min(
                              target.source.find_first_of("=<>~!"), target.source.size())));
    report.target =
        is_range && !report.version.empty() ? target.package + "==" + report.version : target.label;
    report.package = target.package.empty() ? standards::canonical_name(report.metadata("name"))
                                            : target.package;
    report.index_options = target.index_options;
    report.named_at = {target.named_at.file, target.named_at.line};
    if (target.kind == sources::Target::Kind::path && report.sha256.empty() && report.has_started) {
        const std::string& place = target.source;
        report.folder =
            path::real(os::is_directory(place) ? place : path::join(".", path::dirname(place)));
    }
}

}  // namespace pyext::audit
