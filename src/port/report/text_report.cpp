#include <fmt/core.h>

#include <algorithm>

#include "port/report/report.hpp"

namespace pyext::port {
namespace {

std::string status_of(const PinReport& pin, const Report& report) {
    using Kind = Availability::Kind;
    const Availability& found = pin.availability;
    if (!found.is_usable()) {
        return found.cause;
    }
    std::string status = found.kind == Kind::wheel ? "has a wheel" : "builds";
    if (!found.repairs.empty()) {
        status += " with a repair (" + text::join(found.repairs, ", ") + ")";
    }
    status += !pin.imports   ? "; import not checked"
              : *pin.imports ? "; imports"
                             : "; does not import";
    if (!pin.findings.empty()) {
        const Finding& first = pin.findings.front();
        status += (first.owner == first.package ? "; " : "; " + first.owner + " ") +
                  first.description(report.minor);
        if (std::ranges::count(report.changes, first.provider, &Change::package) != 0) {
            status += " after the move of " + first.provider;
        }
    }
    return status +
           (pin.findings.size() > 1 ? fmt::format(", and {} more", pin.findings.size() - 1) : "");
}

using Rows = std::vector<std::pair<std::string, std::string>>;

std::string section(const std::string& heading, const Rows& rows) {
    std::size_t width = 0;
    for (const auto& [label, words] : rows) {
        width = std::max(width, label.empty() ? 0 : label.size() + 2);
    }
    std::string all = rows.empty() ? "" : heading + "\n";
    for (const auto& [label, words] : rows) {
        all += "  " +
               text::printable(fmt::format("{:{}}{}", label, label.empty() ? 0 : width, words)) +
               "\n";
    }
    return rows.empty() ? "" : all + "\n";
}

Rows rows_of(const std::vector<Remark>& remarks) {
    Rows rows;
    for (const Remark& remark : remarks) {
        rows.emplace_back(remark.package, remark.message);
    }
    return rows;
}

std::string other_way_out(const Report& report) {
    const auto& [minor, undecided] = report.older_python;
    if (minor == report.minor) {
        return "";
    }
    if (minor == 0) {
        return "The wheels and the findings show no older Python for the file as it is.\n";
    }
    const bool may_build = std::ranges::any_of(report.pins, [](const auto& entry) {
        return entry.second.availability.kind != Availability::Kind::wheel;
    });
    return fmt::format(
        "Or keep the file as it is on Python 3.{}, as far as its wheels and the findings "
        "show{}.{}\n",
        minor, undecided.empty() ? "" : "; they show nothing for " + text::join(undecided, ", "),
        may_build ? " Old sdists may need `pyext run` there too." : "");
}

std::string verdict_of(const Report& report) {
    const std::size_t count = report.changes.size();
    const std::string changes =
        count == 0 ? "no change" : fmt::format("{} change{}", count, count == 1 ? "" : "s");
    std::string words =
        report.is_success() && !report.all_import
            ? fmt::format("With {}, the {} packages install on Python {}, and the test passes.\n",
                          changes, report.installed.size(), report.python)
        : report.all_import
            ? fmt::format("With {}, the {} packages install and import on Python {}{}.\n", changes,
                          report.installed.size(), report.python,
                          !report.is_success() ? ", but more is in the way"
                          : report.test        ? ", and the test passes"
                                               : "")
            : fmt::format("With {}, {} does not work on Python {} yet.\n", changes,
                          text::printable(report.input), report.python);
    if (!report.written.empty()) {
        words += "Wrote " + text::printable(report.written) + ".\n";
    }
    if (!report.built.empty()) {
        // Unasked, `pyext run` repairs only what it knows to be an sdist.
        const bool needs_repair = std::ranges::any_of(report.pins, [](const auto& entry) {
            return entry.second.version.empty() && !entry.second.availability.repairs.empty();
        });
        words += fmt::format("Install it with `pyext run {}pip install -r {}`, which builds {}.\n",
                             needs_repair ? "--repair " : "",
                             report.written.empty()
                                 ? "FILE"
                                 : text::printable(text::display_command({report.written})),
                             text::join(report.built, ", "));
    }
    return words + other_way_out(report);
}

std::string printable_lines(const std::string& block, const std::string& indent) {
    std::string all;
    for (const std::string& line : text::splitlines(block)) {
        // A diff must keep its tabs.
        Strings pieces = text::split(line, "\t");
        std::ranges::transform(pieces, pieces.begin(), text::printable);
        all += indent + text::join(pieces, "\t") + "\n";
    }
    return all;
}

}  // namespace

std::string without_passwords(const std::string& shown) {
    Strings pieces = text::split(shown, "://");
    for (std::size_t index = 1; index < pieces.size(); ++index) {
        std::string& piece = pieces[index];
        const std::string scheme = text::lower(pieces[index - 1]);
        const std::string authority = piece.substr(0, piece.find_first_of("/ \t\n\"\\"));
        const auto [login, host, has_login] = text::rpartition(authority, "@");
        const std::string_view secret = text::rpartition(login, ":").after;
        if (has_login && (scheme.ends_with("http") || scheme.ends_with("https")) &&
            !(secret.starts_with("${") && secret.ends_with('}'))) {
            piece.replace(0, login.size(), "****");
        }
    }
    return text::join(pieces, "://");
}

std::string as_text(const Report& report) {
    Rows pins;
    for (const auto& [name, pin] : report.pins) {
        pins.emplace_back(name + " " + pin.version, status_of(pin, report));
    }
    Rows changes;
    for (const Change& change : report.changes) {
        changes.emplace_back(
            change.package + " " +
                (change.from.empty() ? change.to + " (added)" : change.from + " -> " + change.to),
            change.reason);
    }
    std::string all = section(text::printable(report.input) + " on Python " + report.python, pins) +
                      section("Changes", changes) + section("Warnings", rows_of(report.warnings));
    if (report.test && !report.test->output.empty()) {
        all += "The end of the test's output\n" + printable_lines(report.test->output, "  ") + "\n";
    }
    all += section("Still in the way", rows_of(report.obstacles)) + verdict_of(report);
    return report.written.empty() && !report.diff.empty()
               ? all + "\n" + printable_lines(report.diff, "")
               : all;
}

}  // namespace pyext::port
