#include "exec/cache/input_snapshot.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/local_store.hpp"

namespace pyext::exec {
namespace {

// clang-format off
constexpr auto incidental_variables = std::to_array<std::string_view>({
    "PATH", "PWD", "OLDPWD", "_", "SHLVL", "TMPDIR", "TMP", "TEMP", "TEMPDIR", "COLUMNS", "LINES",
    "MAKEFLAGS", "MFLAGS", "MAKELEVEL", "MAX_JOBS", "CMAKE_BUILD_PARALLEL_LEVEL", "TERM",
    "PYTEST_CURRENT_TEST", "PIP_BUILD_TRACKER"});
constexpr auto incidental_prefixes = std::to_array<std::string_view>({
    "PYEXT_", "_PYPROJECT_HOOKS_", "SSH_", "XDG_SESSION_"});
// clang-format on

constexpr auto type_names = std::to_array<std::string_view>({"", "file", "folder", "other"});

std::string listing_digest(const std::string& folder, std::string_view start = {}) {
    Strings names;
    for (os::DirectoryEntry& entry : os::list_directory(folder)) {
        names.push_back(std::move(entry.name));
    }
    std::erase_if(names, [&](const std::string& name) { return !name.starts_with(start); });
    std::ranges::sort(names);
    return digest_of_fields(names);
}

/// Empty if it is unknown. It is read once, as the kernel asks every core for its speed.
const std::string& processor_digest() {
    static const std::string& digest = *new std::string([] {
        const std::string identity = processor_identity(StoreFiles::read("/proc/cpuinfo"));
        return identity.empty() ? identity : digest_of(identity);
    }());
    return digest;
}

Why explain_change(const Fact& before, const Fact& now) {
    switch (before.kind) {
        case FactKind::tool:
        case FactKind::program:
            return {Reason::program_changed, before.subject};
        case FactKind::processor:
            return {Reason::program_changed, "processor"};
        case FactKind::variable:
        case FactKind::environment:
            return {Reason::variable_changed, before.subject};
        case FactKind::place:
            return {Reason::folder_changed};
        default:
            break;
    }
    if (before.value.empty()) {
        return {Reason::input_appeared, before.subject};
    }
    return {now.value.empty() ? Reason::input_removed : Reason::input_changed, before.subject};
}

}  // namespace

std::string processor_identity(std::string_view cpuinfo) {
    std::string identity;
    for (const std::string& line : text::splitlines(text::partition(cpuinfo, "\n\n").before)) {
        const std::string field = text::lower(text::strip(text::partition(line, ":").before));
        if (!text::is_among(field, {"cpu mhz", "bogomips", "clock"})) {
            identity += line + "\n";
        }
    }
    return identity;
}

bool is_incidental_variable(std::string_view name) {
    return std::ranges::find(incidental_variables, name) != incidental_variables.end() ||
           std::ranges::any_of(incidental_prefixes,
                               [&](std::string_view prefix) { return name.starts_with(prefix); });
}

Survey::Survey(std::shared_ptr<const Context> context, DigestMemo& digests, StandIns stand_ins)
    : context_(std::move(context)),
      digests_(&digests),
      stand_ins_(std::move(stand_ins)),
      roots_(*context_) {}

std::string Survey::locate(const std::string& path) const {
    const auto stand_in = stand_ins_.find(path);
    return stand_in == stand_ins_.end() ? context_->resolve(path) : stand_in->second;
}

os::FileStatus Survey::status(const std::string& path) {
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

std::string Survey::find_program(const std::string& name) {
    for (const std::string& folder : text::split(context_->variable("PATH"), ":")) {
        std::string candidate = path::join(folder, name);
        if (const os::FileStatus found = status(candidate);
            found.type == os::FileType::regular && (found.mode & 0111U) != 0) {
            return candidate;
        }
    }
    return {};
}

std::string Survey::environment_digest() const {
    Strings fields;
    for (const auto& [name, value] : context_->environment) {
        if (!is_incidental_variable(name)) {
            fields.push_back(name + "=" + roots_.hide(value));
        }
    }
    return digest_of_fields(fields);
}

Fact Survey::establish(FactKind kind, const std::string& subject) {
    Fact fact{kind, subject};
    switch (kind) {
        case FactKind::type:
            fact.value = type_names.at(static_cast<std::size_t>(status(subject).type));
            break;
        case FactKind::content:
        case FactKind::tool: {
            Content content = digests_->content_of(locate(subject), status(subject),
                                                   context_->options.cache_directory);
            if (content.digest.empty() && stand_ins_.contains(subject)) {
                // Using a stored file changes its times, which looks like a write during the read.
                content = digests_->content_of(locate(subject), os::status(locate(subject)), {});
            }
            fact.value = std::move(content.digest);
            fact.status = content.status;
            break;
        }
        case FactKind::listing:
            fact.value = listing_digest(locate(subject));
            break;
        case FactKind::completions:
            fact.value = listing_digest(path::dirname(locate(subject)), path::basename(subject));
            break;
        case FactKind::program:
            fact.value = find_program(subject);
            break;
        case FactKind::alias:
            fact.value = path::real(locate(subject));
            break;
        case FactKind::variable:
            // A digest, since a variable may hold a secret.
            if (context_->environment.contains(subject)) {
                fact.value = digest_of(context_->variable(subject));
            }
            break;
        case FactKind::environment:
            fact.value = environment_digest();
            break;
        case FactKind::processor:
            fact.value = processor_digest();
            break;
        case FactKind::place: {
            Strings folders = roots_.folders();
            extend(folders, {context_->directory, context_->logical_directory()});
            fact.value = digest_of_fields(folders);
            break;
        }
    }
    return fact;
}

Why Survey::first_broken(const std::vector<Fact>& facts) {
    for (const Fact& fact : facts) {
        if (fact.status.type == os::FileType::regular && fact.status == status(fact.subject)) {
            continue;
        }
        if (const Fact now = establish(fact.kind, fact.subject); now.value != fact.value) {
            return explain_change(fact, now);
        }
    }
    return {};
}

}  // namespace pyext::exec
