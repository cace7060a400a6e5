#include "port/packages/wheels.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "os/supervise.hpp"
#include "os/url.hpp"
#include "sources/fetch.hpp"

namespace pyext::port {
namespace {

using Outcome = Availability::Kind;

/// Megabytes of C. A pin is worth a minute or so of compiling, and a release on the way less.
constexpr std::uint64_t largest_pin = 8;
constexpr std::uint64_t largest_candidate = 2;

std::string label_of(const std::string& package, const Release* release) {
    return package + " " + (release == nullptr ? "" : release->version.str());
}

Availability outcome_of(const TrialBuild& build) {
    if (build.wheel.empty()) {
        return {Outcome::cannot_build, "does not build: " + build.cause};
    }
    return {build.repairs.empty() ? Outcome::builds : Outcome::builds_with_repair, "",
            build.repairs, build.wheel};
}

void copy_into(const std::string& folder, const std::string& file) {
    os::copy_contents(
        os::Descriptor::open(file, O_RDONLY),
        os::Descriptor::open(path::join(folder, path::basename(file)), O_WRONLY | O_CREAT));
}

void copy_files(const std::string& from, const std::string& to) {
    for (const std::string& name : os::list_names(from)) {
        copy_into(to, path::join(from, name));
    }
}

}  // namespace

std::optional<Availability> Wheels::without_building(const std::string& package,
                                                     const Release* release, Effort effort) {
    if (release == nullptr) {
        return Availability{Outcome::not_found, "is not in the index"};
    }
    if (!release->is_for_python) {
        return Availability{Outcome::other_python, "requires Python " + release->requires_python};
    }
    if (!release->wheel.empty()) {
        return Availability{Outcome::wheel};
    }
    const std::string no_wheel = "has no wheel for Python " + context_.python.version;
    if (release->sdist.empty()) {
        return Availability{Outcome::cannot_build,
                            release->has_barred_file
                                ? "has no file for Python " + context_.python.version +
                                      " that --no-binary and --only-binary allow"
                                : no_wheel + ", and no sdist"};
    }
    const bool has_way_out = std::ranges::any_of(catalog_.releases(package), [&](const auto& each) {
        return each.version > release->version && each.is_offered() && !each.wheel.empty();
    });
    if (builds_all_ || effort == Effort::unlimited || !has_way_out) {
        return std::nullopt;
    }
    const auto measure = [&]() -> Strings {
        show_progress("fetching " + label_of(package, release));
        return {std::to_string(
            compiled_size(sources::fetch_url(context_.installer, context_.kept, release->sdist)))};
    };
    const std::uint64_t size =
        std::stoull(context_.memo.recall({"size", release->sdist}, measure).at(0)) >> 20U;
    if (size < (effort == Effort::for_pin ? largest_pin : largest_candidate)) {
        return std::nullopt;
    }
    return Availability{
        Outcome::not_tried,
        fmt::format("{}, and about {} MB of C to compile (--build-all tries it)", no_wheel, size)};
}

Wheels::Job Wheels::job_for(const std::string& label, const TrialSource& source) {
    Job job{label, source};
    if (os::is_file(source.path) && context_.conditions) {
        job.key = {"1", os::to_hex(os::sha256_of_file(source.path)), source.subdirectory,
                   *context_.conditions};
    }
    return job;
}

/// Its path follows from its content, since the results of checks are remembered by that path.
std::string Wheels::kept_copy_of(const std::string& wheel) {
    const std::string name = path::basename(wheel);
    const Strings key = {"1", name, os::to_hex(os::sha256_of_file(wheel))};
    const auto copy = [&](const std::string& folder) { copy_into(folder, wheel); };
    return path::join(context_.kept.obtain(store::Bucket::wheels, key, copy), name);
}

bool Wheels::recall(Job& job) {
    if (job.key.empty()) {
        return false;
    }
    if (const Strings* const cause = context_.memo.find(job.key)) {
        job.result = {Outcome::cannot_build, cause->at(0)};
        return true;
    }
    const std::string folder =
        context_.kept.obtain(store::Bucket::wheels, job.key, [](const std::string&) {});
    job.result = outcome_of(TrialBuild::in(folder));
    return job.result.is_usable();
}

void Wheels::collect(Job& job, const std::string& folder) {
    TrialBuild build = TrialBuild::in(folder);
    if (!build.wheel.empty() && !job.version.empty()) {
        const std::string made = text::split(path::basename(build.wheel) + "-", "-").at(1);
        if (standards::Version::try_parse(made) != standards::Version::parse(job.version)) {
            build = {.cause = "its wheel has the version " + made};
        }
    }
    if (!build.wheel.empty() && !job.key.empty()) {
        build = TrialBuild::in(context_.kept.obtain(store::Bucket::wheels, job.key,
                                                    std::bind_front(copy_files, folder)));
    }
    job.result = outcome_of(build);
    if (build.wheel.empty() && !build.may_pass && !job.key.empty()) {
        context_.memo.note(job.key, {job.result.cause});
    }
}

void Wheels::run(std::vector<Job>& jobs) {
    std::vector<Job*> waiting;
    Strings folders;
    for (Job& job : jobs) {
        if (!recall(job)) {
            waiting.push_back(&job);
            os::make_directories(
                folders.emplace_back(path::join(context_.scratch.path(), os::random_name())));
        }
    }
    const auto work = [&](std::size_t index) {
        run_trial_build(context_, waiting[index]->source, folders[index]);
    };
    os::supervise_each(waiting.size(), context_.jobs(), work,
                       [&](std::size_t done, std::size_t at) {
                           show_progress(fmt::format("building {} ({} of {} done)",
                                                     waiting[at]->label, done, waiting.size()));
                       });
    for (std::size_t index = 0; index < waiting.size(); ++index) {
        collect(*waiting[index], folders[index]);
    }
}

void Wheels::prepare(const Releases& releases, Effort effort) {
    std::vector<Job> jobs;
    for (const auto& [package, release] : releases) {
        const std::string label = label_of(package, release);
        if (known_.contains(label) &&
            (known_.at(label).kind != Outcome::not_tried || effort == Effort::for_candidate)) {
            continue;
        }
        if (const auto settled = without_building(package, release, effort)) {
            known_[label] = *settled;
            continue;
        }
        jobs.push_back(job_for(
            label, {sources::fetch_url(context_.installer, context_.kept, release->sdist)}));
        jobs.back().version = release->version.str();
    }
    run(jobs);
    for (const Job& job : jobs) {
        known_[job.label] = job.result;
        if (job.result.is_usable()) {
            folders_.insert(path::dirname(job.result.built));
        }
    }
}

const Availability& Wheels::of(const std::string& package, const Release* release, Effort effort) {
    prepare({{package, release}}, effort);
    return known_.at(label_of(package, release));
}

const Availability* Wheels::known(const std::string& package, const Release* release) const {
    const auto found = known_.find(label_of(package, release));
    return found == known_.end() ? nullptr : &found->second;
}

std::string Wheels::built_for(const std::string& package, const Release* release) const {
    const Availability* const found = known(package, release);
    return found == nullptr ? "" : found->built;
}

Availability Wheels::of_source(const sources::Target& target) {
    using Kind = sources::Target::Kind;
    if (target.kind == Kind::unsupported) {
        return {Outcome::not_found, "cannot be used: " + target.source};
    }
    if (target.kind == Kind::no_sdist && !context_.installer.can_install_any(target.wheels)) {
        return {Outcome::other_python,
                "is no wheel for Python " + context_.python.version + " on this machine"};
    }
    const std::string place =
        target.kind == Kind::repository ? sources::fetch_repository(context_.kept, target.source)
        : Url(target.source).scheme.empty()
            ? path::real(target.source)
            : sources::fetch_url(context_.installer, context_.kept, target.source);
    if (!os::exists(place)) {
        return {Outcome::not_found, "does not exist"};
    }
    if (os::is_file(place)) {
        sources::check_hashes(target, place, os::to_hex(os::sha256_of_file(place)),
                              context_.installer);
    } else if (!target.hashes.empty()) {
        return {Outcome::not_found, "has a hash, which no folder or repository can have"};
    }
    Availability found{.kind = Outcome::wheel, .built = place};
    if (!place.ends_with(".whl")) {
        std::vector<Job> jobs = {
            job_for(target.label, {place, target.subdirectory, target.kind == Kind::repository})};
        run(jobs);
        found = jobs.front().result;
    }
    found.built = found.is_usable() ? kept_copy_of(found.built) : "";
    return found;
}

}  // namespace pyext::port
