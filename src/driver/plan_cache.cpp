#include "driver/plan_cache.hpp"

#include <algorithm>

#include "interpreters/pythons.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/sha256.hpp"
#include "project/installed.hpp"
#include "sources/installer_settings.hpp"
#include "sources/project_source.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"
#include "toolchain/variables.hpp"

namespace pyext::driver {
namespace {

constexpr std::string_view repairs_tag = "pyext repairs 2\n";
constexpr std::string_view requirements_tag = "pyext requirements 1\n";

/// A confined build may have forged its evidence, so no other build shares its plan.
Strings key_fields(const BuildRequest& request) {
    const settings::Settings& settings = request.settings;
    Strings fields = {
        PYEXT_VERSION,
        request.python.version,
        settings.sandbox ? "confined" : "",
        settings.repair ? "forced" : "",
        settings.no_repair ? "unrepaired" : "",
        settings.isolated
            ? sources::InstallerSettings(request.python, settings, request.source).digest()
            : ""};
    extend(fields, request.goal.config_settings);
    // A front end gives a script new temporary folders each time.
    std::ranges::copy_if(request.goal.words, std::back_inserter(fields),
                         [](const std::string& word) { return !text::contains(word, "/"); });
    return fields;
}

Strings installed_packages(const BuildRequest& request) {
    const Strings folders = request.goal.import_path.empty()
                                ? interpreters::package_folders(request.python)
                                : request.goal.import_path;
    Strings names;
    for (const auto& found : project::installed_distributions(folders)) {
        if (!found.metadata_path.ends_with(".egg-info")) {
            names.push_back(path::basename(found.metadata_path));
        }
    }
    std::ranges::sort(names);
    return names;
}

}  // namespace

PlanCache::PlanCache(const BuildRequest& request)
    : request_(request),
      // An audit reports what each attempt does, so it has to fail first.
      has_repairs_(may_repair(request.settings, request.source) && request.observer == nullptr) {
    if (has_repairs_ || request.settings.isolated) {
        store_ = store::open_cache(request.settings, store::Warnings::silent);
    }
}

std::string PlanCache::key_of_repairs() const {
    Strings fields = key_fields(request_);
    if (!os::is_directory(request_.source)) {
        extend(fields,
               {path::basename(request_.source), std::to_string(os::status(request_.source).size)});
    }
    for (const char* const name : {"PKG-INFO", "setup.py", "pyproject.toml"}) {
        fields.push_back(os::read_regular_file(path::join(request_.source, name)));
    }
    return store::digest_of_fields(fields);
}

/// It changes with whatever usually decides a project's requirements.
std::string PlanCache::key_of_requirements() const {
    Strings fields = key_fields(request_);
    const std::string& source = request_.source;
    fields.push_back(os::is_directory(source) ? source : os::to_hex(os::sha256_of_file(source)));
    for (const std::string& name : sources::project_file_names()) {
        const os::FileStatus status = os::status(path::join(source, name));
        extend(fields, {std::to_string(status.size), std::to_string(status.changed_ns)});
    }
    return store::digest_of_fields(fields);
}

std::string PlanCache::circumstances(const Changes& changes) const {
    const std::string& source = request_.source;
    Strings fields = request_.settings.isolated ? Strings() : installed_packages(request_);
    fields.push_back(os::is_directory(source) ? digest_of_tree(source, changes)
                                              : os::to_hex(os::sha256_of_file(source)));
    const os::Environment variables = os::current_environment();
    for (const std::string& name : text::split(toolchain::variable_names)) {
        fields.push_back(os::value_in(variables, name));
    }
    Strings programs =
        text::split(os::value_in(variables, "CC") + " " + os::value_in(variables, "CXX"));
    extend(programs, {"gcc", "g++", "cmake"});
    for (const std::string& program : programs) {
        const auto file = os::find_program(program);
        fields.push_back(file ? std::to_string(os::status(*file).size) : program);
    }
    return store::digest_of_fields(fields);
}

Plan PlanCache::recall(const Changes& changes) const {
    if (store_ && has_repairs_) {
        const std::string bytes = store_->get(store::RecordKind::repairs, key_of_repairs());
        store::Decoder decoder(repairs_tag, bytes);
        const std::string digest = decoder.text();
        Plan plan{.repairs = repair::from_fields(decoder.texts()), .requirements = decoder.texts()};
        if (decoder.is_sound() && digest == circumstances(changes)) {
            store_->mark_used(store::RecordKind::repairs, key_of_repairs());
            return plan;
        }
    }
    if (store_ && request_.settings.isolated) {
        const std::string key = key_of_requirements();
        const std::string bytes = store_->get(store::RecordKind::requirements, key);
        store::Decoder decoder(requirements_tag, bytes);
        if (Plan plan{.requirements = decoder.texts()}; decoder.is_sound()) {
            store_->mark_used(store::RecordKind::requirements, key);
            return plan;
        }
    }
    return {};
}

void PlanCache::remember(const Outcome& outcome, const Changes& changes) const {
    const Plan& plan = outcome.plan;
    if (!store_ || outcome.attempts.size() == 1) {
        return;
    }
    // A requirement that a repair has added comes only with the repairs that belong to it.
    if (request_.settings.isolated && !repair::has(plan.repairs, repair::Id::requirement)) {
        store::Encoder encoder(requirements_tag);
        encoder.texts(plan.requirements);
        store_->put(store::RecordKind::requirements, key_of_requirements(),
                    std::move(encoder).seal());
    }
    if (has_repairs_ && !plan.repairs.empty() && outcome.attempts.back().ending.status == 0) {
        store::Encoder encoder(repairs_tag);
        encoder.text(circumstances(changes));
        encoder.texts(repair::as_fields(plan.repairs));
        encoder.texts(plan.requirements);
        store_->put(store::RecordKind::repairs, key_of_repairs(), std::move(encoder).seal());
    }
}

}  // namespace pyext::driver
