#pragma once

#include <functional>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "audit/recording/message.hpp"
#include "audit/rules/rules.hpp"

namespace pyext::audit {

struct Finding {
    const Rule* rule = nullptr;
    Severity severity = Severity::note;
    Place place{};
    /// What it is about, such as a path or a variable. With the rule and the file, this tells
    /// findings apart across versions of a project.
    std::string subject{};
    std::string message{};
    bool is_observed = true;
    std::string source{};  ///< The text of the line.
    std::string since{};   ///< The release with which the build stops working, if it is about that.
    int context_start = 0;  ///< The number of the first line in `context`.
    Strings context{};      ///< The lines around it.
};

/// Collects findings, each once.
class Findings {
public:
    using Steady = std::function<std::string(const std::string&)>;

    /// `fallback` is the place of an effect that no line of the project is known to have caused.
    /// `steady` takes out of a text what differs from run to run.
    explicit Findings(Place fallback, Steady steady = std::identity())
        : fallback_(std::move(fallback)), steady_(std::move(steady)) {}

    void add(std::string_view rule, const Origin& origin, std::string subject,
             const std::string& message, const std::string& since = {});

    /// In the order of a report, and without what reading found on a line that was seen to do it.
    [[nodiscard]] std::vector<Finding> merged() const;

private:
    using Line = std::tuple<const Rule*, std::string, int, bool>;

    Place fallback_;
    Steady steady_;
    std::map<Line, std::map<std::string, Finding>> by_line_;
};

/// At most a line's worth of `text`.
[[nodiscard]] std::string abridged(std::string_view text, std::size_t longest = 200);

}  // namespace pyext::audit
