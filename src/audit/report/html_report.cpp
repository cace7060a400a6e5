#include <fmt/core.h>

#include "audit/report/html_assets.hpp"
#include "audit/report/report.hpp"
#include "os/sha256.hpp"

namespace pyext::audit {
namespace {

/// All that comes from a package goes through this.
std::string escaped(std::string_view plain) {
    std::string safe;
    for (const char c : text::printable(plain)) {
        safe +=
            text::contains("<>&\"'", {&c, 1}) ? fmt::format("&#{};", int{c}) : std::string(1, c);
    }
    return safe;
}

std::string escaped_lines(std::string_view plain) {
    std::string safe;
    for (const std::string& line : text::splitlines(plain)) {
        safe += escaped(line) + "\n";
    }
    return safe;
}

std::string verdict_label(const Report& report, const TargetReport& target) {
    const Verdict verdict = report.verdict_on(target);
    const bool is_upkeep = verdict == Verdict::failed && target.alarms(true).empty();
    return fmt::format(R"(<b class="{}">{}</b>)",
                       is_upkeep ? "warning" : text::replace(name_of(verdict), " ", "-"),
                       name_of(verdict));
}

std::string table_row(const Report& report, const TargetReport& target, int number) {
    std::string risks;
    for (const std::string& rule : target.alarms(true)) {
        risks += R"(<b class="security">)" + rule + "</b> ";
    }
    const std::string cause =
        target.problem.empty() ? "" : "<p>" + escaped(target.cause()) + "</p>";
    return fmt::format(
        R"(<tr id="row-p{0}"><td><a href="#p{0}">{1}</a><td>{2}<td>{3}<td>{4}<td>{5}{6}<td>{7})"
        "\n",
        number, escaped(target.target), verdict_label(report, target),
        name_of(target.installed_from), risks, cause,
        escaped(text::join(target.alarms(false), ", ")),
        escaped(text::join(target.limits(), ", ")));
}

std::string page_header(const Report& report) {
    std::string rows;
    for (const auto& [label, value] :
         {std::pair("Input", text::join(report.inputs, ", ")), std::pair("Python", report.python),
          std::pair("Date", report.date),
          std::pair("Result",
                    report.totals() + (report.is_metadata_only ? " (metadata only)" : "")),
          std::pair("Builds", report.install_totals())}) {
        rows += value.empty() ? "" : fmt::format("<dt>{}<dd>{}", label, escaped(value));
    }
    return "<header><h1>pyext audit</h1><dl>" + rows + "</dl></header>";
}

std::string article(const Finding& finding) {
    std::string code;
    int line = finding.context_start;
    for (const std::string& source : finding.context) {
        const std::string numbered = fmt::format(R"(<span class="dim">{:>4}</span>  {})", line,
                                                 escaped(text::replace(source, "\t", "    ")));
        code += (line++ == finding.place.line ? "<mark>" + numbered + "</mark>" : numbered) + "\n";
    }
    const Rule& rule = *finding.rule;
    const bool is_note = finding.severity == Severity::note;
    const char* const kind = rule.is_about_security() ? "security" : "upkeep";
    const std::string label =
        is_note ? R"(<b class="note">note</b>)"
                : fmt::format(R"(<b class="{0}">{0} {1}</b>)", kind, name_of(finding.severity));
    return fmt::format(R"(<article data-level="{0}" data-families="all {1} {2}"><div><p>{3} {4})"
                       R"(<p class="dim">{5}:{6}, {7}{8}</div><pre>{9}</pre></article>)"
                       "\n",
                       static_cast<int>(finding.severity), rule.family(), kind, label,
                       escaped(finding.message), escaped(finding.place.file), finding.place.line,
                       rule.name, finding.is_observed ? "" : ", found by reading", code);
}

std::string summary_list(const TargetReport& target) {
    std::string rows;
    const auto add = [&](std::string_view label, const Strings& items) {
        rows += items.empty()
                    ? ""
                    : fmt::format("<dt>{}<dd>{}", label, escaped(text::join(items, ", ")));
    };
    add("version", text::split(target.metadata("version")));
    for (const auto& [topic, items] : target.summary.topics()) {
        add(topic, items);
    }
    add("SHA-256", text::split(target.sha256));
    return rows.empty() ? ""
                        : "<details><summary>What it is</summary><dl>" + rows + "</dl></details>\n";
}

std::string section(const Report& report, const TargetReport& target, int number) {
    std::string out = fmt::format("<section id=\"p{}\"><h2>{} {}</h2>\n", number,
                                  escaped(target.target), verdict_label(report, target));
    if (!target.problem.empty()) {
        const Strings parts = {target.problem, text::join(target.denials, "\n"), target.output};
        out += "<pre>" + escaped_lines(text::strip(text::join(parts, "\n"))) + "</pre>\n";
    }
    if (!target.compared_with.empty()) {
        out += "<p>Compared with " + escaped(target.compared_with) + "<ul>";
        for (const Change& change : target.changes) {
            out += fmt::format(R"(<li><b class="{0}">{0}</b> <span class="dim">{1}</span> {2})",
                               change.is_added ? "added" : "removed", change.topic,
                               escaped(change.text));
        }
        out += "</ul>\n";
    }
    out += summary_list(target);
    for (const Finding& finding : target.findings) {
        out += article(finding);
    }
    return out + "</section>\n";
}

std::string family_choice() {
    Strings families = {"all", "security", "upkeep"};
    for (const Rule& rule : rules()) {
        if (!text::is_among(rule.family(), families)) {
            families.emplace_back(rule.family());
        }
    }
    return R"(<label>Family <select id="family"><option>)" + text::join(families, "<option>") +
           "</select></label>";
}

}  // namespace

std::string as_html(const Report& report) {
    std::string rows;
    std::string sections;
    int number = 0;
    for (const TargetReport* const target : report.worst_first()) {
        rows += table_row(report, *target, ++number);
        sections += section(report, *target, number);
    }
    for (const std::string& name : report.dropped) {
        rows += "<tr><td>" + escaped(name) + "<td class=\"dim\" colspan=\"5\">dropped\n";
    }
    // Should an escape ever be missed, the page still runs no other script and loads nothing.
    const std::string policy =
        "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; "
        "script-src 'sha256-" +
        os::to_base64url(os::sha256(html::script)) + "='";
    return fmt::format(
        R"(<!DOCTYPE html>
<html lang="en"><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>pyext audit</title><style>{}</style>
{}
<form hidden>{}{}</form>
<table><tr><th>Package<th>Verdict<th>From<th>Security<th>Build and upkeep<th>Stops with
{}</table>
{}<script>{}</script></html>
)",
        policy, html::style, page_header(report), html::filters, family_choice(), rows, sections,
        html::script);
}

}  // namespace pyext::audit
