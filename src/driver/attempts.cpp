#include "driver/attempts.hpp"

#include <algorithm>
#include <set>

#include "os/error.hpp"

namespace pyext::driver {
namespace {

using repair::Applied;
using repair::Evidence;
using repair::Id;

/// Whatever evidence such an attempt has left is not why it ended.
bool was_stopped(const os::Ending& ending) {
    return ending.stop_signal != 0 || ending.status < 0 || ending.status == 128 + SIGINT;
}

/// False if it had them all.
bool add_requirements(Plan& plan, const Strings& more) {
    std::set<std::string> all(plan.requirements.begin(), plan.requirements.end());
    all.insert(more.begin(), more.end());
    const bool has_grown = all.size() > plan.requirements.size();
    plan.requirements.assign(all.begin(), all.end());
    return has_grown;
}

/// Those that an attempt has made by itself, as to one compile.
void add_repairs_made(Plan& plan, const std::vector<Evidence>& evidence) {
    for (const Evidence& seen : evidence) {
        for (const Applied& repair : seen.repairs) {
            if (seen.kind == Evidence::Kind::repaired) {
                repair::add_once(plan.repairs, repair);
            }
        }
    }
}

/// Takes the repairs that need an installer out of `next`.
std::vector<Applied> take_wanting(std::vector<Applied>& next, const Plan& plan) {
    std::vector<Applied> wanting;
    const auto is_wanting = [&](const Applied& repair) {
        return repair.id == Id::requirement && !text::is_among(repair.subject, plan.precautions);
    };
    std::ranges::copy_if(next, std::back_inserter(wanting), is_wanting);
    std::erase_if(next, is_wanting);
    return wanting;
}

}  // namespace

void add_old_cython_defaults(std::vector<Applied>& repairs, const std::vector<Evidence>& evidence) {
    if (std::ranges::count(repairs, Applied{Id::requirement, "Cython"}) != 0 &&
        std::ranges::count(evidence, Evidence::Kind::old_cython, &Evidence::kind) != 0) {
        repair::add_once(repairs, {Id::cython_0_29});
    }
}

Outcome run_attempts(Runner& runner, Plan first, repair::Policy policy, bool can_install,
                     const Announce& announce, const std::function<void()>& before_retry) {
    Outcome outcome{.plan = std::move(first)};
    Plan& plan = outcome.plan;
    std::set<std::string> said;
    const auto announce_repairs = [&] {
        for (const Applied& repair : plan.repairs) {
            if (const auto [line, is_new] = said.insert(repair.message()); is_new) {
                announce(*line);
            }
        }
    };
    for (int repaired = 1, environments = 1;;) {
        announce_repairs();
        const Attempt& attempt = outcome.attempts.emplace_back(runner.run(plan));
        const bool has_failed = attempt.ending.status != 0;
        const std::vector<Evidence> evidence = repair::evidence_in(attempt.journal);
        if (policy.may_repair) {
            add_repairs_made(plan, evidence);
        }
        announce_repairs();

        const bool has_asked = has_failed && can_install && !was_stopped(attempt.ending) &&
                               add_requirements(plan, attempt.journal.all(ipc::Topic::needed));
        policy.is_last_attempt = repaired == most_repaired_attempts;
        outcome.verdict = has_asked || was_stopped(attempt.ending)
                              ? repair::Verdict{}
                              : repair::judge(has_failed, evidence, plan.repairs, policy);
        runner.conclude(plan.repairs, outcome.verdict);
        if (has_asked) {
            if (++environments > most_environments) {
                throw Error(ErrorKind::exec, "the build keeps asking for further requirements");
            }
            continue;
        }

        // The other repairs go first: they may be enough, and what is missing may be optional.
        std::vector<Applied> next = outcome.verdict.next;
        outcome.wanting = take_wanting(next, plan);
        if (next.empty() && can_install) {
            next = std::exchange(outcome.wanting, {});
            add_old_cython_defaults(next, evidence);
        }
        if (next.empty()) {
            std::ranges::for_each(outcome.verdict.notes, announce);
            return outcome;
        }
        for (const Applied& repair : next) {
            repair::add_once(plan.repairs, repair);
            if (repair.id == Id::requirement && can_install) {
                add_requirements(plan, {repair.subject});
            }
        }
        ++repaired;
        before_retry();
    }
}

}  // namespace pyext::driver
