#include "driver/attempts.hpp"

#include <algorithm>
#include <set>

#include "repair/requirements.hpp"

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

/// A project that has pinned Cython 0.29 keeps that meaning under a later one.
void add_repair(Plan& plan, const Applied& repair) {
    repair::add_once(plan.repairs, repair);
    if (repair.id == Id::pin && repair::excludes_cython_3(repair.subject)) {
        repair::add_once(plan.repairs, {Id::cython_0_29});
    }
}

Attempt run_with_usable_pins(Runner& runner, Plan& plan) {
    while (true) {
        try {
            return runner.run(plan);
        } catch (const UnusablePin& pin) {
            add_repair(plan, {Id::pin, pin.requirement});
        }
    }
}

/// The plan that has come nearest to a wheel, short only of accelerators. If no repair brings one
/// of them back, the build ends as that attempt would have.
class Fallback {
public:
    /// `plan` is that of the attempt which has left `evidence`.
    void consider(Plan& plan, const std::vector<Evidence>& evidence) {
        const Strings losses = repair::losses_in(evidence);
        if (!losses.empty() && (!kept_ || is_smaller_loss(losses, plan.losses))) {
            plan.losses = losses;
            kept_ = plan;
        }
    }

    /// False if there is none, or if it has been tried.
    bool take_up(Plan& plan) {
        if (!kept_ || plan.accepts_losses) {
            return false;
        }
        plan = *kept_;
        plan.accepts_losses = true;
        return true;
    }

    /// What keeps a repair from starting must not fail a build that had no need of it.
    Attempt run(Runner& runner, Plan& plan) try {
        return run_with_usable_pins(runner, plan);
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::interrupted || !take_up(plan)) {
            throw;
        }
        return runner.run(plan);
    }

private:
    std::optional<Plan> kept_;
};

/// The other repairs go before those that need an installer: they may be enough, and what is
/// missing may be optional.
std::vector<Applied> choose_next(Outcome& outcome, const std::vector<Evidence>& evidence,
                                 bool can_install) {
    std::vector<Applied> next = outcome.verdict.next;
    outcome.wanting = take_wanting(next, outcome.plan);
    if (next.empty() && can_install) {
        next = std::exchange(outcome.wanting, {});
    }
    add_old_cython_defaults(next, evidence);
    return next;
}

void add_repairs(Plan& plan, const std::vector<Applied>& repairs, bool can_install) {
    for (const Applied& repair : repairs) {
        add_repair(plan, repair);
        if (repair.id == Id::requirement && can_install) {
            add_requirements(plan, {repair.subject});
        }
    }
}

}  // namespace

bool is_smaller_loss(const Strings& now, const Strings& before) {
    return now.size() < before.size() &&
           std::ranges::all_of(
               now, [&](const std::string& name) { return text::is_among(name, before); });
}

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
    Fallback fallback;
    for (int repaired = 1, environments = 1;;) {
        announce_repairs();
        const Attempt& attempt = outcome.attempts.emplace_back(fallback.run(runner, plan));
        const bool has_failed = attempt.ending.status != 0;
        const std::vector<Evidence> evidence = repair::evidence_in(attempt.journal);
        if (policy.may_repair) {
            add_repairs_made(plan, evidence);
        }
        announce_repairs();

        const bool has_asked = has_failed && can_install && !was_stopped(attempt.ending) &&
                               add_requirements(plan, attempt.journal.all(ipc::Topic::needed));
        policy.is_last_attempt = repaired >= most_repaired_attempts || plan.accepts_losses;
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

        fallback.consider(plan, evidence);
        const std::vector<Applied> next = choose_next(outcome, evidence, can_install);
        if (!next.empty()) {
            add_repairs(plan, next, can_install);
        } else if (has_failed && !was_stopped(attempt.ending) && fallback.take_up(plan)) {
            announce("no repair brings back " + text::printable(text::join(plan.losses, ", ")) +
                     "; building as before those repairs");
        } else {
            std::ranges::for_each(outcome.verdict.notes, announce);
            return outcome;
        }
        ++repaired;
        before_retry();
    }
}

}  // namespace pyext::driver
