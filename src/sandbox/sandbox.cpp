#include "sandbox/sandbox.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <future>

#include "commands/build/state_place.hpp"
#include "commands/copy/git_checkout.hpp"
#include "commands/copy/source_copy.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "sandbox/linux/filters.hpp"
#include "sandbox/policy/own_cache.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "sandbox/policy/variables.hpp"
#include "store/remote/credentials.hpp"

namespace pyext::sandbox {
namespace {

Request with_real_paths(Request request) {
    request.project = path::real(request.project);
    if (request.trusted_cache) {
        request.trusted_cache = path::real(*request.trusted_cache);
    }
    return request;
}

std::string_view remedy_for(Backend backend) {
    return backend == Backend::namespaces
               ? "install bubblewrap and allow unprivileged user namespaces (on Ubuntu 24.04, with "
                 "an AppArmor profile for bwrap)"
               : "use Linux 5.19 or later with landlock among its security modules (the lsm= boot "
                 "option)";
}

Strings search_path_entries(const os::Environment& variables, const std::string& name) {
    const auto found = variables.find(name);
    return found == variables.end() || found->second.empty() ? Strings()
                                                             : text::split(found->second, ":");
}

/// A script that cannot ask git may go on with a made-up version.
void explain_missing_history(const commands::CopyReport& report) {
    const auto warn = [](const std::string& place, const std::string& remedy) {
        log::warning(fmt::format(
            "git needs {}, which is outside the sandbox, so a version from git will be wrong "
            "(allow with {}{})",
            text::quoted(place), remedy, text::display_command({"--allow-read", place})));
    };
    if (const std::string& top = report.unreachable_checkout; !top.empty()) {
        warn(top, text::display_command({"--project-root", top}) + " or ");
    }
    for (const std::string& place : report.unreachable) {
        warn(place, "");
    }
}

}  // namespace

void require_no_link_out(const std::string& path, const std::string& project) {
    const std::string real = path::real(path);
    for (std::string above = path::dirname(path); above != "/"; above = path::dirname(above)) {
        if (path::is_within(path::real(above), project) && !path::is_within(real, project)) {
            throw Error(ErrorKind::usage,
                        text::quoted(path) + " leads out of the project, to " + text::quoted(real))
                .with_hint("if that is the place you mean, name it directly");
        }
    }
}

Sandbox::Sandbox(Request request)
    : request_(with_real_paths(std::move(request))), workspace_(request_.project) {
    // This takes milliseconds. The thread has ended before anything forks.
    auto filter = std::async(make_refusing_filter, request_.allow_network);
    grant_reading(system_paths());
    grant_reading(python_paths(request_.interpreter, project()));
    grant_reading(request_.tools);
    grant_reading(
        import_paths(search_path_entries(os::current_environment(), "PYTHONPATH"), project()));
    for (const char* const device : {"null", "zero", "full", "random", "urandom"}) {
        policy_.grant(path::join("/dev", device), Access::device);
    }
    if (request_.allow_network) {
        policy_.allow_network();
        grant_reading(network_paths());
    }
    make_copy();
    const std::string copy = inside(project());
    policy_.grant(os::is_file(copy) ? path::dirname(copy) : copy, Access::own);
    policy_.grant(workspace_.writable(), Access::own);
    policy_.grant(workspace_.short_temporary(), Access::own);
    grant_allowed(request_.allow_read, Access::read, "--allow-read");
    grant_allowed(request_.allow_write, Access::write, "--allow-write");
    if (request_.trusted_cache && request_.has_own_cache) {
        grant_own_cache(project_identity(project()));
    }
    refusing_filter_ = filter.get();
}

std::string Sandbox::inside(const std::string& real_path) const {
    return path::is_within(real_path, project()) ? workspace_.mirror_of(real_path) : real_path;
}

void Sandbox::grant_reading(const Strings& paths) {
    for (const std::string& path : paths) {
        policy_.grant_reading_around(path, request_.trusted_cache.value_or(""));
    }
}

Strings Sandbox::reachable(const Strings& entries) const {
    Strings usable;
    for (const std::string& entry : entries) {
        if (!path::is_absolute(entry) || policy_.access_to(path::real(entry))) {
            usable.push_back(entry);
        } else if (path::is_within(path::real(entry), project())) {
            usable.push_back(inside(path::real(entry)));
        }
    }
    return usable;
}

void Sandbox::make_copy() {
    Strings omitted{workspace_.root(), request_.trusted_cache.value_or("")};
    for (const std::string& path : request_.allow_write) {
        omitted.push_back(path::real(path));
    }
    // Git's pointers can lead straight into the middle of one.
    const auto omit = [&](const std::string& real) {
        return std::ranges::any_of(omitted, [&](const std::string& each) {
            return !each.empty() && path::is_within(real, each) &&
                   !path::is_within(project(), each);
        });
    };
    Strings allowed = request_.allow_read;
    extend(allowed, request_.allow_write);
    std::ranges::transform(allowed, allowed.begin(), path::real);
    const auto may_read = [&](const std::string& real) {
        return std::ranges::any_of(
            allowed, [&](const std::string& each) { return path::is_within(real, each); });
    };
    const commands::Mirror mirror{project(), workspace_.mirror_of("/"), may_read};
    commands::CopyReport report = commands::copy_project(
        mirror, {omit, request_.is_clean ? commands::Leftovers::dropped : commands::Leftovers::kept,
                 commands::user_ignore_patterns()});
    std::erase_if(report.shared, omit);
    grant_reading(report.shared);
    for (const std::string& repository : report.repositories) {
        policy_.grant(mirror.of(repository), Access::own);
    }
    for (const std::string& link : report.links) {
        policy_.show_link(link);
    }
    for (const std::string& base : report.build_bases) {
        commands::carry_state(base, mirror.of(base), workspace_.state());
    }
    explain_missing_history(report);
}

void Sandbox::grant_allowed(const Strings& paths, Access access, std::string_view flag) {
    for (const std::string& path : paths) {
        if (!os::exists(path)) {
            throw Error(ErrorKind::usage,
                        fmt::format("{} names {}, which does not exist", flag, text::quoted(path)));
        }
        require_no_link_out(path, project());
        policy_.grant(path, access);
        const std::string real = path::real(path);
        if (request_.trusted_cache && path::is_within(*request_.trusted_cache, real)) {
            log::warning(fmt::format("{} {} includes pyext's cache", flag, text::quoted(path)));
        }
        // So that a relative path from the copy reaches it too.
        const std::string mirror = workspace_.mirror_of(real);
        // The project's links can lead from the mirror to real folders.
        if (!os::exists(mirror) && path::real(mirror) == mirror) {
            os::make_directories(path::dirname(mirror));
            if (::symlink(real.c_str(), mirror.c_str()) == 0) {
                policy_.grant(mirror, access);
            }
        }
    }
}

void Sandbox::grant_own_cache(const std::string& identity) {
    own_cache_ = own_cache(
        store::CacheFolder(*request_.trusted_cache, store::cache_size_limit(settings())), identity);
    if (own_cache_) {
        policy_.grant(own_cache_->path(), Access::own);
    } else {
        log::warning("cannot use the cache in " + text::quoted(*request_.trusted_cache));
    }
}

os::Environment Sandbox::environment_for(const Command& command) const {
    os::Environment variables = inherited_variables(
        os::overlay(os::current_environment(), request_.settings.variables()), request_.allow_env);
    for (const char* const name : {"PATH", "PYTHONPATH"}) {
        const Strings entries = reachable(search_path_entries(variables, name));
        variables.erase(name);
        if (!entries.empty()) {
            variables[name] = text::join(entries, ":");
        }
    }
    variables.emplace("PATH", "/usr/local/bin:/usr/bin:/bin");
    variables.emplace("PYEXT_PORTABLE_PATHS", "1");
    if (request_.limits.memory < default_memory_limit()) {
        // So that the job pool holds jobs back, where the watchdog would end the build.
        variables.emplace("PYEXT_JOB_MEMORY", std::to_string((request_.limits.memory >> 20U) + 1));
    }
    variables["HOME"] = workspace_.home();
    variables["TMPDIR"] = workspace_.short_temporary();
    variables["XDG_STATE_HOME"] = workspace_.state();
    variables["PWD"] = command.directory;
    // These files can hold credentials, and Git gives up if it sees them but may not read them.
    variables["GIT_CONFIG_NOSYSTEM"] = variables["GIT_ATTR_NOSYSTEM"] = "1";
    variables["PYEXT_PYTHON"] = request_.interpreter;
    variables.erase("PYEXT_SANDBOX");
    // Whatever `--allow-env` says: a confined build must not write there, nor learn how to.
    std::erase_if(variables, [&](const auto& variable) {
        return store::is_credential(variable.first, request_.settings.remote_cache.value_or(""));
    });
    if (const std::string base = python_user_base(); os::is_directory(path::join(base, "lib"))) {
        variables["PYTHONUSERBASE"] = base;
    }
    if (own_cache_) {
        variables["PYEXT_CACHE_DIR"] = path::real(own_cache_->path());
    } else {
        variables["PYEXT_NO_CACHE"] = "1";
    }
    for (const auto& [name, value] : command.variables) {
        variables[name] = value;
    }
    return variables;
}

Outcome Sandbox::run(const Command& command, const Listeners& listeners) const {
    Plan plan{.policy = policy_,
              .workspace = workspace_,
              .limits = request_.limits,
              .refusing_filter = refusing_filter_,
              .backend = Backend::namespaces,
              .project = project(),
              .argv = command.argv,
              .directory = command.directory,
              .environment = environment_for(command)};
    std::string reasons;
    Strings remedies;
    for (const Backend backend : {Backend::namespaces, Backend::landlock}) {
        if (request_.backend.value_or(backend) != backend) {
            continue;
        }
        plan.backend = backend;
        try {
            return supervise(plan, listeners);
        } catch (const Error& error) {
            if (error.kind() != ErrorKind::platform) {
                throw;
            }
            reasons += fmt::format("\n  {}: {}", name_of(backend), error.message());
            remedies.emplace_back(remedy_for(backend));
        }
    }
    throw Error(ErrorKind::usage, "cannot set up a sandbox, so nothing was run" + reasons)
        .with_hint(text::join(remedies, "; or "));
}

}  // namespace pyext::sandbox
