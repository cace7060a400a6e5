#include "exec/cache/input_snapshot.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "exec/trace/private_run.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

// clang-format off
constexpr auto incidental_variables = std::to_array<std::string_view>({
    "PATH", "PWD", "OLDPWD", "_", "SHLVL", "TMPDIR", "TMP", "TEMP", "TEMPDIR", "COLUMNS", "LINES",
    "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAX_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL", "TERM",
    "PYTEST_CURRENT_TEST", "PIP_BUILD_TRACKER"});
constexpr auto incidental_prefixes = std::to_array<std::string_view>({
    "PYEXT_", "_PYPROJECT_HOOKS_", "SSH_", "AWS_", "XDG_SESSION_"});
// clang-format on

/// A build that is traced as a whole has the tracer in `LD_PRELOAD`, which changes no result.
std::optional<std::string> telling_value(const Context& context, const std::string& name) {
    if (!context.environment.contains(name)) {
        return std::nullopt;
    }
    std::string value = context.variable(name);
    if (name != "LD_PRELOAD") {
        return value;
    }
    Strings libraries = text::split(value, ":");
    std::erase_if(libraries,
                  [](const std::string& file) { return path::basename(file) == logger_name; });
    return libraries.empty() ? std::nullopt : std::optional(text::join(libraries, ":"));
}

constexpr auto type_names = std::to_array<std::string_view>({"", "file", "folder", "other"});

std::string_view type_name(const os::FileStatus& status) {
    const bool is_program = status.type == os::FileType::regular && (status.mode & 0111U) != 0;
    return is_program ? "program" : type_names.at(static_cast<std::size_t>(status.type));
}

std::string listing_digest(const std::string& folder, std::string_view start = {}) {
    Strings names;
    for (os::DirectoryEntry& entry : os::list_directory(folder)) {
        names.push_back(std::move(entry.name));
    }
    std::erase_if(names, [&](const std::string& name) { return !name.starts_with(start); });
    std::ranges::sort(names);
    return store::digest_of_fields(names);
}

/// Empty if it is unknown. It is read once, as the kernel asks every core for its speed.
const std::string& processor_digest() {
    static const std::string& digest = *new std::string([] {
        const std::string identity = os::processor_identity();
        return identity.empty() ? identity : store::digest_of(identity);
    }());
    return digest;
}

Why explain_change(const Dependency& before, const Dependency& now) {
    switch (before.kind) {
        case DependencyKind::tool:
        case DependencyKind::program:
            return {Reason::program_changed, before.subject};
        case DependencyKind::processor:
            return {Reason::program_changed, "processor"};
        case DependencyKind::variable:
        case DependencyKind::environment:
            return {Reason::variable_changed, before.subject};
        case DependencyKind::place:
            return {Reason::folder_changed};
        case DependencyKind::sameness:
            return {Reason::input_changed,
                    std::string(text::rpartition(before.subject, "\n").after)};
        default:
            break;
    }
    if (before.value.empty()) {
        return {Reason::input_appeared, before.subject};
    }
    return {now.value.empty() ? Reason::input_removed : Reason::input_changed, before.subject};
}

}  // namespace

bool is_incidental_variable(std::string_view name) {
    return std::ranges::find(incidental_variables, name) != incidental_variables.end() ||
           std::ranges::any_of(incidental_prefixes,
                               [&](std::string_view prefix) { return name.starts_with(prefix); });
}

InputSnapshot::InputSnapshot(std::shared_ptr<const Context> context, DigestCache& digests,
                             Redirects redirects)
    : context_(std::move(context)),
      digests_(&digests),
      redirects_(std::move(redirects)),
      roots_(*context_) {}

std::string InputSnapshot::locate(const std::string& path) const {
    const auto redirect = redirects_.find(path);
    return redirect == redirects_.end() ? context_->resolve(path) : redirect->second;
}

os::FileStatus InputSnapshot::status(const std::string& path) {
    {
        const std::scoped_lock lock(lock_);
        if (const auto found = statuses_.find(path); found != statuses_.end()) {
            return found->second;
        }
    }
    const os::FileStatus status = os::status(locate(path));
    const std::scoped_lock lock(lock_);
    return statuses_.try_emplace(path, status).first->second;
}

std::string InputSnapshot::find_programs(const std::string& name) {
    std::string found;
    std::set<std::pair<std::uint64_t, std::uint64_t>> seen;
    for (const std::string& folder : text::split(context_->variable("PATH"), ":")) {
        const std::string candidate = path::join(folder, name);
        const os::FileStatus file = status(candidate);
        if (file.type != os::FileType::missing && seen.emplace(file.device, file.inode).second) {
            found += std::string(type_name(file)) + " " + candidate + "\n";
        }
    }
    return found;
}

/// For `#pragma once`, Clang knows a file by its inode, and GCC by its content and its second.
std::string InputSnapshot::sameness_of(const Strings& paths) {
    constexpr std::int64_t second_ns = 1'000'000'000;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::size_t> files;
    std::map<std::int64_t, std::size_t> seconds;
    std::string classes;
    for (const std::string& path : paths) {
        const os::FileStatus file = status(path);
        classes += fmt::format(
            "{}/{} ", files.try_emplace({file.device, file.inode}, files.size()).first->second,
            seconds.try_emplace(file.modified_ns / second_ns, seconds.size()).first->second);
    }
    return classes;
}

std::string InputSnapshot::environment_digest() const {
    Strings fields;
    for (const auto& [name, value] : context_->environment) {
        if (const auto told = telling_value(*context_, name);
            told && !is_incidental_variable(name)) {
            fields.push_back(name + "=" + roots_.hide(*told));
        }
    }
    return store::digest_of_fields(fields);
}

Dependency InputSnapshot::inspect(DependencyKind kind, const std::string& subject) {
    Dependency dependency{kind, subject};
    switch (kind) {
        case DependencyKind::type:
            dependency.value = type_name(status(subject));
            break;
        case DependencyKind::content:
        case DependencyKind::tool: {
            Content content = digests_->content_of(locate(subject), status(subject));
            if (content.digest.empty() && redirects_.contains(subject)) {
                // Using a stored file changes its times, which looks like a write during the read.
                content = digests_->content_of(locate(subject), os::status(locate(subject)));
            }
            dependency.value = std::move(content.digest);
            dependency.status = content.status;
            break;
        }
        case DependencyKind::listing:
            dependency.value = listing_digest(locate(subject));
            break;
        case DependencyKind::completions:
            dependency.value =
                listing_digest(path::dirname(locate(subject)), path::basename(subject));
            break;
        case DependencyKind::program:
            dependency.value = find_programs(subject);
            break;
        case DependencyKind::sameness:
            dependency.value = sameness_of(text::split(subject, "\n"));
            break;
        case DependencyKind::alias:
            dependency.value = path::real(locate(subject));
            break;
        case DependencyKind::variable:
            // A digest, since a variable may hold a secret.
            if (const auto value = telling_value(*context_, subject)) {
                dependency.value = store::digest_of(*value);
            }
            break;
        case DependencyKind::environment:
            dependency.value = environment_digest();
            break;
        case DependencyKind::processor:
            dependency.value = processor_digest();
            break;
        case DependencyKind::place: {
            Strings folders = subject.empty() ? roots_.folders() : Strings{subject};
            extend(folders, {context_->directory, context_->logical_directory()});
            dependency.value = store::digest_of_fields(folders);
            break;
        }
    }
    return dependency;
}

bool InputSnapshot::is_known_to_hold(const Dependency& dependency) const {
    if (const auto found = statuses_.find(dependency.subject); found != statuses_.end()) {
        const os::FileStatus& now = found->second;
        if (dependency.kind == DependencyKind::type) {
            return dependency.value == type_name(now);
        }
        if (now.type == os::FileType::regular && now == dependency.status) {
            return true;
        }
    }
    const auto [first, last] = held_.equal_range(dependency.subject);
    return std::any_of(first, last, [&](const auto& other) {
        return other.second.kind == dependency.kind && other.second.value == dependency.value;
    });
}

Why InputSnapshot::check(const Dependency& dependency) {
    if (dependency.status.type == os::FileType::regular &&
        dependency.status == status(dependency.subject)) {
        return {};
    }
    // Most paths that a compiler tries are in folders that do not exist, such as `src/bits`.
    const std::string folder = path::dirname(dependency.subject);
    const bool is_still_missing = dependency.kind == DependencyKind::type &&
                                  dependency.value.empty() &&
                                  !redirects_.contains(dependency.subject) && !folder.empty() &&
                                  status(folder).type == os::FileType::missing;
    if (!is_still_missing) {
        if (const Dependency now = inspect(dependency.kind, dependency.subject);
            now.value != dependency.value) {
            return explain_change(dependency, now);
        }
    }
    const std::scoped_lock lock(lock_);
    if (is_still_missing) {
        statuses_.try_emplace(dependency.subject);
    } else if (dependency.kind != DependencyKind::type) {
        held_.emplace(dependency.subject, dependency);
    }
    return {};
}

/// The sources of one extension share nearly all of a thousand dependencies each.
Why InputSnapshot::first_broken(const std::vector<Dependency>& dependencies) {
    std::unique_lock lock(lock_);
    for (const Dependency& dependency : dependencies) {
        if (!is_known_to_hold(dependency)) {
            lock.unlock();
            if (Why broken = check(dependency)) {
                return broken;
            }
            lock.lock();
        }
    }
    return {};
}

}  // namespace pyext::exec
