#include "driver/ruling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "driver/attempts.hpp"
#include "driver/snapshot.hpp"
#include "os/error.hpp"
#include "os/path.hpp"
#include "repair/c_api.hpp"
#include "repair/causes.hpp"
#include "repair/cython_output.hpp"
#include "repair/diagnosis.hpp"
#include "repair/pins.hpp"
#include "repair/project_files.hpp"

namespace pyext::driver {
namespace {

using EvidenceKind = repair::Evidence::Kind;

/// What the checks have found, by what follows from it.
struct Findings {
    Strings refusals;
    std::map<std::string, std::string> losses;  ///< Why each accelerator is lost.
    Strings notes;
    std::vector<repair::Evidence> symbols;
};

std::string explain_fault(const check::Fault& fault, int python) {
    const auto& [of_python, of_cxx, others, has_all] = fault.symbols;
    if (of_python.empty() && !of_cxx.empty()) {
        return "it is C++, but was linked without the C++ runtime (libstdc++)";
    }
    if (of_python.empty() && others.empty()) {
        return fault.reason;
    }
    return text::printable(
        repair::cause_of_symbols(fault.module, of_python.empty() ? others : of_python, python)
            .reason);
}

repair::Evidence evidence_of_symbols(const check::Fault& fault, const Product& product) {
    repair::Evidence seen{EvidenceKind::symbols, fault.module,
                          text::join(fault.symbols.python, " ")};
    if (!fault.symbols.cxx.empty()) {
        seen.repairs.push_back({repair::Id::cxx_runtime, fault.module});
    }
    if (const auto headers = repair::repair_for_symbols(fault.symbols.python, product.repairs)) {
        seen.repairs.push_back(*headers);
    }
    return seen;
}

void add_inspection(Findings& found, const Product& product) {
    const check::Inspection inspection = check::inspect(product.built);
    const bool may_refuse = product.built.is_repaired || product.is_wheel;
    Strings reasons;
    for (const check::Fault& fault : inspection.faults) {
        const std::string why = explain_fault(fault, product.python);
        if (!fault.symbols.empty()) {
            found.symbols.push_back(evidence_of_symbols(fault, product));
        }
        if (fault.is_of_accelerator || !may_refuse || !product.built.importer) {
            found.losses[fault.module] = why;
        } else if (!text::is_among(why, reasons)) {
            reasons.push_back(why);
            found.refusals.push_back(text::printable(fault.module) + " cannot be imported: " + why);
        }
    }
    std::map<std::string, Strings> unchecked;
    for (const check::Import& each : inspection.unchecked) {
        unchecked[each.reason].push_back(text::printable(each.module));
    }
    for (const auto& [reason, modules] : unchecked) {
        found.notes.push_back(fmt::format(
            "unchecked: {}{} could not be imported on this machine: {}", modules.front(),
            modules.size() > 1 ? fmt::format(" and {} more", modules.size() - 1) : "", reason));
    }
}

std::optional<repair::CythonOrigin> cython_origin_of(const std::string& module,
                                                     const std::string& project) {
    for (const std::string& file : repair::project_files(project, repair::is_c_file)) {
        if (auto origin = repair::read_cython_origin(file);
            origin && ("." + module).ends_with("." + origin->module)) {
            return origin;
        }
    }
    return std::nullopt;
}

/// Any other file without an init function may be a library for ctypes.
void add_hollow_cython_modules(Findings& found, const Product& product,
                               const std::string& project) {
    for (const archive::ZipMember& member : product.built.members) {
        const std::string module = check::compiled_module_name(member.name, product.built.suffixes);
        if (module.empty() || check::has_init_function(member.file)) {
            continue;
        }
        if (const auto origin = cython_origin_of(module, project)) {
            found.refusals.push_back(text::printable(module) +
                                     " cannot be imported: its C from Cython has no init function");
            if (origin->is_replaceable(product.python)) {
                found.symbols.push_back(
                    {EvidenceKind::symbols, module, "", {{repair::Id::stale_cython}}});
            }
        }
    }
}

/// Such a repair stands in for a part of the project's description, so any difference is its own.
bool describes_project(const repair::Applied& repair) {
    using enum repair::Id;
    return std::ranges::count(std::array{flat_layout, project_table, pip_internals, unshipped_file},
                              repair.id) != 0;
}

void add_differences(Findings& found, const Product& product) {
    const bool is_strict = std::ranges::any_of(product.repairs, describes_project);
    for (const auto& [what, may_be_meant] : differences(*product.record, product.built.members)) {
        (may_be_meant && !is_strict ? found.notes : found.refusals)
            .push_back("unlike the sdist's own record, the wheel " + what);
    }
}

void add_lost_extensions(Findings& found, const Product& product,
                         const std::vector<repair::Evidence>& evidence) {
    Strings failed = product.failed_extensions;
    for (const repair::Evidence& seen :
         failed.empty() ? evidence : std::vector<repair::Evidence>()) {
        // The script has caught the failure of `cythonize`, before there was an extension.
        if (seen.kind == EvidenceKind::cython) {
            failed.emplace_back(text::partition(path::basename(seen.subject), ".").before);
        }
    }
    Strings names;
    for (const archive::ZipMember& member :
         failed.empty() ? check::Members() : product.built.members) {
        names.push_back(member.name);
    }
    for (const std::string& module : check::lost_extensions(failed, names)) {
        found.losses.try_emplace(module, "it could not be built");
    }
}

void add_note_on_numpy(Findings& found, const Product& product) {
    if (product.is_wheel && product.numpy.starts_with("1.") &&
        check::loads_numpy_1(product.built) &&
        check::allows_release(product.built.members, "numpy", "2.0")) {
        found.notes.push_back(
            fmt::format("the wheel was built against numpy {}, and cannot be imported beside "
                        "numpy 2; install it with 'numpy<2'",
                        text::printable(product.numpy)));
    }
}

bool can_start_again(const ipc::Record& attempt) try {
    if (!attempt.originals.file.empty()) {
        static_cast<void>(changes_by(attempt));
    }
    return true;
} catch (const Error&) {
    return false;
}

/// Whether the driver is to decide: a repair may bring one back, or an earlier plan lost no more.
bool stops_for(const Strings& losses, const std::vector<repair::Evidence>& evidence,
               const Product& product, const ipc::Record& attempt) {
    if (losses.empty() || !attempt.may_repair || attempt.accepts_losses) {
        return false;
    }
    return (!attempt.losses.empty() && !is_smaller_loss(losses, attempt.losses)) ||
           (!repair::repairs_for_modules(evidence, product.repairs).empty() &&
            can_start_again(attempt));
}

std::string refusal_text(Strings lines, const Product& product) {
    constexpr std::size_t most_lines = 8;
    if (lines.size() > most_lines) {
        lines[most_lines - 1] = fmt::format("and {} more", lines.size() - most_lines + 1);
        lines.resize(most_lines);
    }
    lines.insert(
        lines.begin(),
        fmt::format("what was built does not work on Python 3.{}{}", product.python,
                    product.repairs.empty() ? " (--no-repair keeps it, as setuptools would)"
                                            : ", in spite of the repairs"));
    return text::join(lines, "\n");
}

}  // namespace

Ruling rule_on(Product product, const ipc::Record& attempt) {
    product.built.start_ns = attempt.start_ns;
    product.built.is_repaired = !product.repairs.empty();
    product.built.is_removed = [python = product.python](const std::string& symbol) {
        const auto removal = repair::removal_of_name(symbol);
        return removal && removal->python <= python;
    };
    Findings found;
    add_inspection(found, product);
    if (product.built.is_repaired) {
        add_hollow_cython_modules(found, product, attempt.project);
    }
    if (product.record && product.is_wheel) {
        add_differences(found, product);
    }
    std::vector<repair::Evidence> evidence;
    if (attempt.may_repair) {
        evidence = repair::evidence_in(attempt.journal.read());
        add_lost_extensions(found, product, evidence);
    }
    if (attempt.may_repair && !found.losses.empty()) {
        repair::note_failing_tools(attempt, evidence);
        evidence = repair::evidence_in(attempt.journal.read());
    }
    evidence.insert(evidence.end(), found.symbols.begin(), found.symbols.end());

    Ruling ruling{.has_passed = false, .evidence = found.symbols};
    Strings losses;
    for (const auto& [module, why] : found.losses) {
        losses.push_back(module);
        found.notes.push_back(
            fmt::format("the package is without its module {}: {}", text::printable(module), why));
    }
    if (!found.refusals.empty()) {
        ruling.evidence.push_back(
            {EvidenceKind::refused, "", refusal_text(found.refusals, product)});
    } else if (stops_for(losses, evidence, product, attempt)) {
        ruling.evidence.push_back({EvidenceKind::lost, "", text::join(losses, "\n")});
    } else {
        add_note_on_numpy(found, product);
        ruling.has_passed = true;
        for (const std::string& note : found.notes) {
            ruling.evidence.push_back({EvidenceKind::note, "", note});
        }
    }
    return ruling;
}

void note_lost_extensions(const Product& product, const ipc::Record& attempt) {
    Findings found;
    add_lost_extensions(found, product, repair::evidence_in(attempt.journal.read()));
    for (const auto& [module, reason] : found.losses) {
        repair::Evidence{EvidenceKind::lost, "", module}.add_to(attempt.journal);
    }
}

}  // namespace pyext::driver
