#include "python/bindings/repairs.hpp"

#include <algorithm>

#include "exec/nested/child_tools.hpp"
#include "os/path.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/cython_output.hpp"
#include "repair/pins.hpp"
#include "repair/project_files.hpp"
#include "repair/requirements.hpp"

PYEXT_RECORD(pyext::repair::CythonOrigin, version, source, module, has_true_division, string_type,
             string_encoding);

namespace pyext::python {
namespace {

using EvidenceKind = repair::Evidence::Kind;

void regenerate_old_cython(const std::vector<Strings>& commands) {
    for (const Strings& argv : commands) {
        const auto source = repair::compiled_source(argv);
        if (const auto origin = source ? repair::read_cython_origin(*source) : std::nullopt;
            origin && origin->is_replaceable(PY_MINOR_VERSION)) {
            py::module_::import("pyext.repairs.cython.shipped")
                .attr("regenerate")(*source, *origin, argv);
        }
    }
}

bool is_building_a_target() {
    return py::len(py::module_::import("distutils.compilers._plan").attr("_building")) != 0;
}

/// Runs those of `commands` again whose output calls for a repair. They have run as `prepared`.
std::optional<exec::Failure> review(const std::vector<Strings>& commands,
                                    const std::vector<Strings>& prepared, const RunCommands& run) {
    std::vector<Strings> again;
    std::optional<exec::Failure> failure;
    for (std::size_t at = 0; at < commands.size(); ++at) {
        const auto [is_repaired, refusal] = current_repairer().review(prepared[at]);
        if (is_repaired) {
            again.push_back(commands[at]);
        } else if (!refusal.empty() && !failure) {
            failure = exec::Failure{.argv = prepared[at], .status = 1, .message = refusal};
        }
    }
    return failure || again.empty() ? failure : run_with_repairs(again, run);
}

std::vector<std::pair<std::string, std::string>> python_actions() {
    using Kind = repair::Action::Kind;
    std::vector<std::pair<std::string, std::string>> calls;
    for (const repair::Applied& each : current_repairer().applied()) {
        const auto [kind, argument] = each.row().action;
        if (kind == Kind::call_python) {
            calls.emplace_back(argument, text::partition(each.subject, " since ").before);
        } else if (kind == Kind::set_variable) {
            calls.emplace_back("set_variable", argument);
        }
    }
    return calls;
}

void suggest_repair(const std::string& name, const std::string& subject) {
    const repair::Repair* const row = repair::find(name);
    if (row == nullptr) {
        throw Error(ErrorKind::internal, "there is no repair " + text::quoted(name));
    }
    note_evidence({.kind = EvidenceKind::suggested, .repairs = {{row->id, subject}}});
}

}  // namespace

void note_evidence(const repair::Evidence& evidence) { evidence.add_to(current_attempt().journal); }

std::optional<exec::Failure> run_with_repairs(const std::vector<Strings>& commands,
                                              const RunCommands& run) {
    if (std::ranges::any_of(commands, [](const Strings& argv) {
            return exec::build_tool_in(argv) == exec::BuildTool::cmake;
        })) {
        note_evidence({EvidenceKind::cmake});
    }
    repair::CommandRepairer& repairer = current_repairer();
    const std::vector<repair::Applied> applied = repairer.applied();
    if (repair::has(applied, repair::Id::stale_cython)) {
        regenerate_old_cython(commands);
    }
    while (true) {
        std::vector<Strings> prepared;
        prepared.reserve(commands.size());
        for (const Strings& argv : commands) {
            prepared.push_back(repairer.prepare(argv, is_building_a_target()));
        }
        auto failure = run(prepared);
        if (!failure) {
            // Outside a target it may be a probe, but no probe gets the headers.
            const bool has_headers = std::ranges::any_of(prepared, [](const Strings& argv) {
                return text::is_among("-DPYEXT_C_API", argv);
            });
            return has_headers || is_building_a_target() ? review(commands, prepared, run)
                                                         : failure;
        }
        if (!repairer.repairs(failure->argv, failure->errors, is_building_a_target())) {
            return failure;
        }
    }
}

PYEXT_BINDINGS(repairs, module) {
    module.def("actions", &python_actions);
    module.def("note_exception", [](const std::string& place, const Text<>& words) {
        note_evidence({EvidenceKind::exception, place, words.value});
    });
    module.def("suggest", &suggest_repair);
    module.def("provider_of",
               [](const std::string& name) { return std::string(repair::provider_of(name)); });
    module.def("own_requirements_for", [](const std::string& name) {
        return repair::own_requirements_for(current_attempt(), name);
    });
    module.def("note_failing_tool",
               [](const std::string& name) { repair::note_failing_tool(current_attempt(), name); });
    module.def("newest_python_for_cython", &repair::newest_python_for_cython);
    module.def("is_stale_cython", [](const std::string& file) {
        const auto version = repair::cython_version_of(file);
        return version && repair::newest_python_for_cython(*version) < PY_MINOR_VERSION &&
               repair::read_cython_origin(file)
                   .value_or(repair::CythonOrigin{})
                   .is_replaceable(PY_MINOR_VERSION);
    });
    module.def("project_files", [](const std::string& folder, const Strings& suffixes) {
        return repair::project_files(folder, [&](const std::string& name) {
            return text::is_among(path::extension(name), suffixes);
        });
    });
}

}  // namespace pyext::python
