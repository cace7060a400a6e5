#include "port/checking/finding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "os/path.hpp"
#include "port/checking/removed_names.hpp"

namespace pyext::port {
namespace {

constexpr std::string_view site_mark = "/site-packages/";

/// The environment's own path differs from run to run.
std::string without_site_folders(const std::string& message) {
    Strings pieces = text::split(message, site_mark);
    for (std::size_t index = 0; index + 1 < pieces.size(); ++index) {
        pieces[index].erase(pieces[index].find_last_of(" ('\"") + 1);
    }
    return text::join(pieces, "");
}

}  // namespace

void explain(Finding& finding, const Traceback& traceback, const Distributions& installed,
             const std::string& application) {
    finding.message = without_site_folders(traceback.message);
    finding.name = traceback.missing_name();
    for (const Frame& frame : traceback.frames | std::views::reverse) {
        const auto [site, file, is_installed] = text::rpartition(frame.file, site_mark);
        const std::string owner = is_installed ? installed.owner_of_file(std::string(file)) : "";
        const std::string place = path::normalize(path::join(application, frame.file));
        const bool is_own = !is_installed && !application.empty() && !frame.file.starts_with('<') &&
                            path::is_within(place, application);
        if (finding.file.empty() && (is_own || !owner.empty())) {
            finding.file = is_own ? path::relative(place, application) : std::string(file);
            finding.line = frame.line;
            finding.owner = owner;
        } else if (!owner.empty() && owner != finding.owner &&
                   !text::is_among(owner, finding.callers)) {
            finding.callers.push_back(owner);
        }
    }
    if (finding.file.empty()) {
        finding.owner = finding.package;
    }
    const std::string provider = installed.owner_of(finding.name);
    finding.provider = provider == finding.owner ? "" : provider;
}

std::string Finding::signature() const {
    return owner + " " + (name.empty() ? std::string(text::partition(message, ":").before) : name);
}

std::string Finding::description(int minor) const {
    const std::string place = file.empty() ? "" : fmt::format(" ({}:{})", file, line);
    if (is_refusal) {
        return fmt::format("refuses the import of {} with {}{}", module, message, place);
    }
    if (is_unchecked) {
        return module + " was not checked: " + message;
    }
    if (const Removal* const removal = removal_of(name, minor)) {
        return fmt::format("needs {}, which {} has removed{}", name, remover_of(*removal), place);
    }
    if (!provider.empty()) {
        return fmt::format("needs {}, which {} does not have{}", name, provider, place);
    }
    if (kind == Kind::use) {
        return fmt::format("needs {}, which is missing{}", name, place);
    }
    return fmt::format("fails {} with {}{}", kind == Kind::test ? "in the test" : "on import",
                       message, place);
}

}  // namespace pyext::port
