#include "python/bindings/checks.hpp"

#include <set>

#include "commands/wheel/staging.hpp"
#include "driver/launch.hpp"
#include "driver/ruling.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "python/current_build.hpp"

namespace pyext::python {
namespace {

struct CheckState {
    std::optional<check::SdistRecord> record;
    Strings failed_extensions;
    bool has_run = false;
    bool has_failed = false;
};

CheckState& check_state() {
    static CheckState& instance = *new CheckState;
    return instance;
}

[[noreturn]] void end_attempt() {
    check_state().has_failed = true;
    PyErr_SetString(PyExc_SystemExit, "error: this build has not passed pyext's checks");
    throw py::error_already_set();
}

/// A Python below the script may build some other project, with the same record of the attempt.
bool is_in_own_project(const ipc::Record& attempt) {
    const std::string current = path::current_directory();
    return current == attempt.project || !os::is_file(path::join(current, "PKG-INFO"));
}

void check_product(driver::Product product, const py::object& facts) {
    CheckState& state = check_state();
    if (state.has_failed) {
        end_attempt();
    }
    state.has_run = true;
    const ipc::Record& attempt = current_attempt();
    product.failed_extensions = state.failed_extensions;
    if (current_settings().no_repair) {
        if (attempt.wants_inputs && product.is_wheel) {  // A release refuses any loss.
            driver::note_lost_extensions(product, attempt);
        }
        return;
    }
    check::Built& built = product.built;
    built.suffixes = facts["suffixes"].cast<Strings>();
    built.extensions = facts["extensions"].cast<Strings>();
    built.optional = facts["optional"].cast<Strings>();
    // An audit would take what the import does for the script's own doing.
    if (attempt.goal.kind != ipc::Goal::Kind::audit) {
        built.importer = {facts["python"].cast<std::string>(), package_folder(),
                          variables_at_activation()};
    }
    product.numpy = facts["numpy"].cast<std::string>();
    product.python = PY_MINOR_VERSION;
    product.repairs = current_repairer().applied();
    product.record = is_in_own_project(attempt) ? state.record : std::nullopt;
    const driver::Ruling ruling = [&] {
        const py::gil_scoped_release released;
        return driver::rule_on(std::move(product), attempt);
    }();
    for (const repair::Evidence& seen : ruling.evidence) {
        seen.add_to(attempt.journal);
        if (attempt.folder.empty() && seen.kind != repair::Evidence::Kind::symbols) {
            log::write(log::Level::warning, "pyext: " + text::replace(seen.text, "\n", "\n  "));
        }
    }
    if (!ruling.has_passed) {
        end_attempt();
    }
}

void check_modules(const std::vector<std::pair<std::string, std::string>>& files,
                   const py::object& facts) {
    driver::Product product{.built = {.is_whole = false}, .is_wheel = false};
    for (const auto& [name, file] : files) {
        if (os::is_file(file)) {
            product.built.members.push_back({name, file});
        }
    }
    check_product(std::move(product), facts);
}

/// A release compares the `e`xtensions of the sdist's script with those of the checkout's.
void note_declared(const Strings& extensions) {
    const ipc::Record& attempt = current_attempt();
    for (const std::string& name : driver::watches_all_compiles(attempt) ? extensions : Strings()) {
        attempt.journal.add(ipc::Topic::inputs, {"e", name, "0"});
    }
}

py::object describe_record() {
    const check::SdistRecord record = check_state().record.value_or(check::SdistRecord{});
    py::object described = make_namespace();
    for (const char* const name : {"version", "description", "long_description", "license"}) {
        described.attr(name) = Text<>{record.field(name)};
    }
    described.attr("requirements") = record.requirements;
    described.attr("top_level") = record.top_level;
    return described;
}

}  // namespace

void check_wheel(const check::Members& members, const py::object& facts) {
    check_product({.built = {.members = members}}, facts);
}

bool has_failed_checks() { return check_state().has_failed; }
void forget_checks() { check_state() = {}; }

std::string generator_remarks() {
    std::set<std::string> names;
    if (!current_attempt().repairs.empty()) {
        for (const repair::Applied& repair : current_repairer().applied()) {
            names.insert(repair::name_of(repair.id));
        }
    }
    return (current_settings().fast ? "; --fast" : "") +
           (names.empty() ? "" : "; repaired: " + text::join({names.begin(), names.end()}, ", "));
}

PYEXT_BINDINGS(checks, module) {
    module.def("keep_sdist_record",
               [] { check_state().record = check::SdistRecord::read(current_attempt().project); });
    module.def("sdist_record", &describe_record);
    module.def("note_failure",
               [](const std::string& name) { check_state().failed_extensions.push_back(name); });
    module.def("note_declared", &note_declared);
    module.def("has_run", [] { return check_state().has_run; });
    module.def("check_staged", [](const std::string& staging, const py::object& facts) {
        check_wheel(commands::staged_members(staging), facts);
    });
    module.def("check_build_folder", [](const std::string& folder, const py::object& facts) {
        check_product({.built = {.members = check::members_below(folder)}, .is_wheel = false},
                      facts);
    });
    module.def("check_modules", &check_modules);
}

}  // namespace pyext::python
