#include "exec/progress/report_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::exec {
namespace {

/// JSON cannot hold a name that is not UTF-8.
std::string json_text(const nlohmann::json& document) {
    return document.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

long long whole_microseconds(double seconds) { return std::llround(seconds * 1e6); }

}  // namespace

std::string closing_line(const std::vector<Step>& steps, double seconds) {
    const auto count = [&](std::string_view kind, bool is_reused) {
        return std::ranges::count_if(steps, [&](const Step& step) {
            return step.kind == kind && step.is_reused == is_reused && !step.has_failed;
        });
    };
    std::string line = "pyext: ";
    if (const auto translated = count("translate", false); translated != 0) {
        line += fmt::format("{} translated, ", translated);
    }
    const auto shared = std::ranges::count_if(steps, [](const Step& step) {
        return step.why.reason == Reason::shared_hit && step.kind != "link";
    });
    line +=
        fmt::format("{} compiled, {} reused{} in {:.1f} s", count("compile", false),
                    count("compile", true) + count("translate", true),
                    shared == 0 ? "" : fmt::format(" ({} from the shared cache)", shared), seconds);
    const auto slowest = std::ranges::max_element(
        steps, {}, [](const Step& step) { return step.is_reused ? 0 : step.seconds; });
    if (slowest != steps.end() && !slowest->is_reused) {
        line += fmt::format("; slowest: {} ({:.1f} s)", text::printable(slowest->label),
                            slowest->seconds);
    }
    return line;
}

std::string without_colours(std::string_view messages) {
    std::string plain;
    while (true) {
        const std::size_t start = std::min(messages.find("\x1b["), messages.find("\x1b]8;"));
        plain += messages.substr(0, start);
        if (start == std::string_view::npos) {
            return plain;
        }
        const std::size_t end = messages[start + 1] == '['
                                    ? messages.find_first_not_of("0123456789;", start + 2)
                                    : messages.find_first_of("\a\\", start);
        messages.remove_prefix(std::min(end, messages.size() - 1) + 1);
    }
}

std::string timeline_json(std::vector<Step> steps, double origin) {
    std::ranges::sort(steps, {}, &Step::start);
    std::vector<long long> row_ends;
    nlohmann::json events = nlohmann::json::array();
    for (const Step& step : steps) {
        const long long start = whole_microseconds(step.start - origin);
        auto row = std::ranges::find_if(row_ends, [&](long long end) { return end <= start; });
        if (row == row_ends.end()) {
            row = row_ends.insert(row, 0);
        }
        *row = start + whole_microseconds(step.seconds);
        events.push_back({{"name", step.label},
                          {"cat", step.kind},
                          {"ph", "X"},
                          {"ts", start},
                          {"dur", *row - start},
                          {"pid", 1},
                          {"tid", row - row_ends.begin() + 1},
                          {"args",
                           {{"reused", step.is_reused},
                            {"failed", step.has_failed},
                            {"reason", step.why.describe()},
                            {"look-ahead", step.guess.describe()},
                            {"not kept", step.not_kept.describe()}}}});
    }
    return json_text({{"traceEvents", events}, {"displayTimeUnit", "ms"}});
}

std::string compile_commands_json(const std::vector<Step>& steps) {
    std::map<Strings, const Step*> latest;
    for (const Step& step : steps) {
        if (step.kind == "compile" && os::exists(path::join(step.directory, step.label))) {
            latest[{step.directory, step.label, step.output}] = &step;
        }
    }
    nlohmann::json entries = nlohmann::json::array();
    for (const auto& [identity, step] : latest) {
        entries.push_back({{"directory", step->directory},
                           {"file", step->label},
                           {"output", step->output},
                           {"arguments", step->argv}});
    }
    return json_text(entries);
}

}  // namespace pyext::exec
