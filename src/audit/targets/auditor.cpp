#include "audit/targets/auditor.hpp"

#include <algorithm>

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

void check_hashes(const sources::Target& target, const std::string& sdist,
                  const std::string& sha256, const sources::Installer& installer) {
    std::map<std::string, std::string> digests = {{"sha256", sha256}};
    const auto matches = [&](const std::string& hash) {
        const std::string given = text::lower(hash);
        const auto [algorithm, digest, found] = text::partition(given, ":");
        const auto [entry, is_new] = digests.try_emplace(std::string(algorithm));
        if (is_new && text::is_among(algorithm, {"md5", "sha1", "sha224", "sha384", "sha512",
                                                 "blake2b", "sha3_256", "sha3_512"})) {
            entry->second = installer.digest_of(sdist, entry->first);
        }
        return !digest.empty() && entry->second == digest;
    };
    if (!target.hashes.empty() && std::ranges::none_of(target.hashes, matches)) {
        throw Error(ErrorKind::file, path::basename(sdist) + " has the SHA-256 " + sha256 +
                                         ", and none of the hashes that are given; it was not run");
    }
}

/// With its hash in it, a URL is fetched only once.
std::string pinned_url(const sources::Target& target) {
    const bool has_one = target.hashes.size() == 1 && target.hashes.front().starts_with("sha256:");
    return has_one && !text::contains(target.source, "#")
               ? target.source + "#" + text::replace(target.hashes.front(), ":", "=")
               : target.source;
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
        static_cast<void>(driver::build(
            {.source = source.path,
             .goal = {.kind = ipc::Goal::Kind::audit,
                      .words = {is_metadata_only_ ? "metadata" : "wheel", source.script}},
             .python = python_,
             .settings = settings_,
             .observer = &observer}));
    } catch (const Error& error) {
        rethrow_interrupt(error);
        report.problem = error.what();
        report.was_cut_short = true;
    }
    return report;
}

TargetReport Auditor::audit_sdist(const std::string& sdist, const std::string& sha256) const {
    if (!conditions_) {
        return audit_source({sdist});
    }
    const Strings key = {
        sha256, *conditions_, is_metadata_only_ ? "metadata" : "wheel",
        settings_.isolated ? sources::InstallerSettings(python_, settings_, sdist).digest() : ""};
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
    TargetReport report = audit_source({sdist});
    if (records && report.has_started && !report.was_cut_short) {
        records->put(store::RecordKind::audit, name, as_stored(report));
    }
    return report;
}

TargetReport Auditor::fetch_and_audit(const sources::Target& target) const {
    if (target.kind == sources::Target::Kind::no_sdist) {
        return {.has_sdist = false};
    }
    if (target.kind == sources::Target::Kind::unsupported) {
        return {.problem = target.source};
    }
    if (target.kind == sources::Target::Kind::path) {
        if (const Source source = find_source(target.source); os::is_directory(source.path)) {
            return audit_source(source);
        }
    }
    store::KeptFolders kept(settings_);
    if (target.kind == sources::Target::Kind::repository) {
        return audit_source(find_source(sources::fetch_repository(kept, target.source)));
    }
    const sources::Installer installer = driver::installer_for(python_, settings_);
    const std::optional<std::string> sdist =
        target.kind == sources::Target::Kind::path ? path::real(target.source)
        : target.kind == sources::Target::Kind::url
            ? sources::fetch_url(installer, kept, pinned_url(target))
            : sources::fetch_sdist(installer, kept, target.source);
    if (!sdist) {
        return {.has_sdist = false};
    }
    const std::string sha256 = os::to_hex(os::sha256_of_file(*sdist));
    check_hashes(target, *sdist, sha256, installer);
    TargetReport report = audit_sdist(*sdist, sha256);
    report.sha256 = sha256;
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
    const std::string version = report.metadata("version");
    const bool is_range =
        target.kind == sources::Target::Kind::requirement && !text::contains(target.source, "==");
    report.target = is_range && !version.empty() ? target.package + "==" + version : target.label;
    report.package = target.package.empty() ? standards::canonical_name(report.metadata("name"))
                                            : target.package;
    report.named_at = {target.named_at.file, target.named_at.line};
    if (target.kind == sources::Target::Kind::path && report.sha256.empty() && report.has_started) {
        const std::string& place = target.source;
        report.folder =
            path::real(os::is_directory(place) ? place : path::join(".", path::dirname(place)));
    }
}

}  // namespace pyext::audit
