#include "port/checking/probe.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "os/error.hpp"
#include "port/checking/removed_names.hpp"
#include "standards/names.hpp"

namespace pyext::port {
namespace {

using nlohmann::json;

/// Whether the failure may be the same on the old Python, in a sandbox on this machine.
bool needs_surroundings(const Finding& finding, const json& result) {
    return finding.is_refusal || result.value("is_os_error", false) ||
           text::contains(finding.message, "cannot open shared object file");
}

Finding import_finding(const std::string& package, const std::string& module, const json& result,
                       const Distributions& installed, int minor) {
    Finding finding{.package = package, .module = module};
    const std::vector<Traceback> tracebacks = tracebacks_in(result.value("error", ""), minor);
    explain(finding,
            tracebacks.empty() ? Traceback{.message = result.value("error", "no answer")}
                               : tracebacks.front(),
            installed);
    if (const std::string finder = result.value("old_finder", ""); !finder.empty()) {
        finding = {.package = package, .module = module};
        explain(finding, {{{finder, result.value("line", 0)}}, tracebacks.at(0).message},
                installed);
        finding.name = "MetaPathFinder.find_module";
    }
    const std::string raiser = installed.owner_of(result.value("class_module", ""));
    finding.is_refusal =
        !raiser.empty() && raiser != package && raiser == finding.owner && finding.name.empty();
    finding.is_side_module =
        result.value("needs_program", false) && standards::canonical_name(finding.name) == package;
    finding.is_unchecked = finding.is_side_module || needs_surroundings(finding, result);
    return finding;
}

void add_imports(Findings& findings, const std::string& package, const json& results,
                 const Distributions& installed, int minor) {
    const Strings& modules = installed.packages.at(package).modules;
    Findings failed;
    bool is_of_use = false;  // A private module is of none by itself.
    for (const std::string& module : modules) {
        const json result = results.value(module, json::object());
        if (!result.value("is_done", false)) {
            failed.push_back(import_finding(package, module, result, installed, minor));
        } else {
            is_of_use |= !module.starts_with('_');
        }
    }
    for (Finding& finding : failed) {
        // Such as a plug-in for a tool that is not installed, beside a main module that imports.
        const bool is_side_module =
            is_of_use && standards::canonical_name(finding.module) != package;
        finding.is_unchecked |= is_side_module && finding.provider.empty() &&
                                finding.message.starts_with("ModuleNotFoundError") &&
                                removal_of(finding.name, minor) == nullptr &&
                                installed.owner_of(finding.name).empty();
        // Or an accelerator: the driver lets no other module that cannot be loaded leave a build.
        finding.is_unchecked |= is_side_module && finding.file.empty() &&
                                text::contains(finding.message, "undefined symbol: ");
        finding.is_side_module |= is_side_module;
        findings.push_back(std::move(finding));
    }
}

void add_uses(Findings& findings, const std::string& package, const json& result,
              const Distributions& installed) {
    if (!result.contains("uses")) {
        findings.push_back({.kind = Finding::Kind::use,
                            .package = package,
                            .module = "its code",
                            .message = "reading it has ended with " + result.value("error", "?"),
                            .owner = package,
                            .is_unchecked = true});
        return;
    }
    for (const json& use : result.at("uses")) {
        findings.push_back({.kind = Finding::Kind::use,
                            .package = package,
                            .name = use.at(0),
                            .file = use.at(1),
                            .line = use.at(2),
                            .owner = package,
                            .provider = installed.owner_of(use.at(0))});
    }
}

}  // namespace

std::string probe_request(const Distributions& installed, const ProbeOptions& options) {
    json request = {{"site", options.site},   {"bytecode", options.bytecode},
                    {"jobs", options.jobs},   {"removed", removed_names(options.minor)},
                    {"newer", json::array()}, {"packages", json::object()}};
    for (const auto& [name, package] : installed.packages) {
        if (text::is_among(name, options.packages)) {
            request["packages"][name] = {{"modules", package.modules},
                                         {"sources", package.sources}};
        }
        for (const std::string& module :
             text::is_among(name, options.newer) ? package.modules : Strings()) {
            request["newer"].push_back(module);
        }
    }
    return request.dump(-1, ' ', true, json::error_handler_t::replace);
}

Findings probe_findings(const std::string& output, const Strings& packages,
                        const Distributions& installed, int minor) try {
    // A .pth file may have printed something before.
    const json answer = json::parse(text::rpartition(text::rstrip(output), "\n").after);
    Findings findings;
    for (const std::string& package : packages) {
        if (installed.packages.contains(package)) {
            add_imports(findings, package, answer.at("imports"), installed, minor);
            add_uses(findings, package, answer.at("uses").at(package), installed);
        }
    }
    return findings;
} catch (const std::logic_error&) {
    throw Error(ErrorKind::exec, "the check of the installed packages gave no valid answer");
} catch (const json::exception&) {
    throw Error(ErrorKind::exec, "the check of the installed packages gave no valid answer");
}

}  // namespace pyext::port
