#include "sandbox/supervisor/denials.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/policy/readable_paths.hpp"

namespace pyext::sandbox {
namespace {

constexpr auto routine_prefixes = std::to_array<std::string_view>(
    {"/sys/", "/proc/sys/", "/dev/tty", "/etc/ssl/openssl.cnf", "/etc/locale.alias",
     "/etc/selinux/", "/etc/host", "/etc/resolv.conf", "/etc/gai.conf", "/run/nscd/",
     "/run/systemd/"});

/// The file outside that a denied path stands for.
std::string file_meant(const Event& denial, const Workspace& workspace) {
    return path::real(workspace.original_of(path::real(denial.target)));
}

std::string with_flag(std::string_view flag, const std::string& path) {
    return text::display_command({std::string(flag), path});
}

std::string explain_path(const Event& denial, const Sandbox& sandbox) {
    const std::string file = file_meant(denial, sandbox.workspace());
    if (denial.action == EventKind::write) {
        return fmt::format(
            "writing {} (allow with {})", text::printable(file),
            with_flag("--allow-write", os::exists(file) ? file : path::dirname(file)));
    }
    std::string remedy = with_flag("--allow-read", file);
    if (path::is_within(path::real(denial.target), sandbox.workspace().root())) {
        std::string root = sandbox.project();
        while (!path::is_within(file, root)) {
            root = path::dirname(root);
        }
        if (!holds_home(root)) {
            remedy = with_flag("--project-root", root) + " or " + remedy;
        }
    }
    return fmt::format("{} {} (allow with {})",
                       denial.action == EventKind::read ? "reading" : "running",
                       text::printable(file), remedy);
}

std::string explain_denial(const Event& denial, const Sandbox& sandbox) {
    const std::string target = text::printable(denial.target);
    if (denial.action == EventKind::signal) {
        return fmt::format("reaching process {} (no flag allows it)", target);
    }
    if (denial.action != EventKind::connect && denial.action != EventKind::listen) {
        return explain_path(denial, sandbox);
    }
    const char* const verb = denial.action == EventKind::connect ? "connecting to" : "listening on";
    if (target.starts_with('/') || target.starts_with('@')) {
        return fmt::format("{} the Unix socket {} (no flag allows it)", verb, target);
    }
    if (denial.action == EventKind::connect && target.ends_with(":53")) {
        return "looking up a host name (allow with --allow-network)";
    }
    return fmt::format("{} {} (allow with --allow-network)", verb, target);
}

}  // namespace

bool is_routine_denial(const Event& denial, const Workspace& workspace) {
    if (!path::is_absolute(denial.target)) {
        return false;
    }
    const std::string file = file_meant(denial, workspace);
    if (std::ranges::any_of(routine_prefixes, [&](std::string_view prefix) {
            return file.starts_with(prefix) || denial.target.starts_with(prefix);
        })) {
        return true;
    }
    if (denial.action == EventKind::write) {
        return text::contains(file, "/__pycache__") || !os::is_directory(path::dirname(file));
    }
    return !os::exists(file);
}

Strings explain_denials(const std::vector<Event>& denials, const Sandbox& sandbox) {
    constexpr std::size_t most_lines = 8;
    Strings lines;
    for (const Event& denial : denials) {
        if (is_routine_denial(denial, sandbox.workspace())) {
            continue;
        }
        if (std::string line = explain_denial(denial, sandbox); !text::is_among(line, lines)) {
            if (lines.size() == most_lines) {
                lines.emplace_back("and more before those");
                break;
            }
            lines.push_back(std::move(line));
        }
    }
    return lines;
}

}  // namespace pyext::sandbox
