#include "exec/lookahead/guess_queue.hpp"

#include <algorithm>

#include "os/path.hpp"

namespace pyext::exec {
namespace {

/// A script that rewrites a header before every extension would otherwise keep guesses repeating.
constexpr int most_retries = 3;

std::string subject_of(const ParsedCommand& command) {
    return command.is_compile() ? path::normalize(command.context().resolve(command.source()))
                                : path::basename(command.output());
}

std::string issue_name(const ParsedCommand& command) {
    return command.signature() + command.context().resolve(command.output());
}

Strings program_of(const ParsedCommand& command) {
    return {command.argv.begin(),
            command.argv.begin() + static_cast<std::ptrdiff_t>(command.invocation.program_words)};
}

bool is_unclaimed_and_running(const SpeculativeRun& run) {
    return !run.has_finished() && !run.is_claimed();
}

}  // namespace

ParsedCommand GuessQueue::command_of(const Guess& guess) const {
    Action action = guess.predicted;
    if (const auto chooser = patches_.find(guess.kind); chooser != patches_.end()) {
        action.argv = chooser->second.patch().apply(action.argv, groups_[guess.group].name);
    }
    if (latest_context_ && latest_context_->directory == action.context->directory) {
        action.context = latest_context_;
    }
    return headers_->parse(std::move(action));
}

ParsedCommand GuessQueue::unwrapped(ParsedCommand command) const {
    const auto wrapper = command.is_wrapper() && command.is_compile()
                             ? wrappers_.find(program_of(command))
                             : wrappers_.end();
    return wrapper == wrappers_.end()
               ? std::move(command)
               : headers_->parse({wrapper->second.apply(command.argv, ""), command.action.context},
                                 PrecompiledHeaders::Use::never);
}

void GuessQueue::note_unwrapped(const ParsedCommand& outer, const Strings& inner) {
    const ArgumentPatch patch(outer.argv, inner, "");
    if (outer.is_compile() && wrappers_.try_emplace(program_of(outer), patch).second) {
        for (Guess& guess : guesses_) {
            if (!guess.is_claimed) {
                predict(guess);
            }
        }
    }
}

void GuessQueue::predict(Guess& guess) {
    const ParsedCommand command = command_of(guess);
    guess.signature = command.signature();
    guess.is_remote = command.is_remote && command.is_compile();
    guess.is_runnable = !unwrapped(command).refusal;
    const auto run = runs_.find(guess.signature);
    guess.run = run == runs_.end() ? nullptr : run->second;
    if (!guess.is_claimed && (guess.is_runnable || command.is_wrapper()) &&
        issued_outputs_.contains(issue_name(command))) {
        guess.is_claimed = true;
        --unclaimed_;
    }
}

std::string GuessQueue::file_of(const Guess& guess) const {
    const auto located = located_sources_.find(guess.subject);
    return located == located_sources_.end() ? guess.subject : located->second;
}

void GuessQueue::locate_source(const std::string& source, const std::string& file) {
    located_sources_[source] = file;
    const auto [first, last] = by_subject_.equal_range(source);
    for (auto entry = first; entry != last; ++entry) {
        guesses_[entry->second].has_source = false;
        look_for_source(guesses_[entry->second]);
    }
}

void GuessQueue::look_for_source(Guess& guess) const {
    if (!guess.has_source && !guess.is_claimed && (guess.is_link || os::is_file(file_of(guess)))) {
        guess.has_source = true;
        guess.cost = log_->estimate(ParsedCommand(guess.predicted), file_of(guess));
    }
}

void GuessQueue::expect(const std::vector<std::vector<Action>>& groups) {
    guesses_.clear();
    groups_.clear();
    by_subject_.clear();
    latest_context_.reset();
    for (const std::vector<Action>& actions : groups) {
        Group group{.first = guesses_.size()};
        for (const Action& action : actions) {
            const ParsedCommand command(action);
            if (command.is_link()) {
                group.name = text::partition(path::basename(command.output()), ".").before;
            } else if (!command.is_compile()) {
                continue;
            }
            by_subject_.emplace(subject_of(command), guesses_.size());
            guesses_.push_back(
                {.predicted = action,
                 .group = groups_.size(),
                 .kind = command.is_link() ? "link" : path::extension(command.source()),
                 .subject = subject_of(command),
                 .is_link = command.is_link()});
        }
        group.end = guesses_.size();
        groups_.push_back(std::move(group));
    }
    unclaimed_ = guesses_.size();
    for (Guess& guess : guesses_) {
        predict(guess);
        look_for_source(guess);
    }
    cancel_unwanted();
}

void GuessQueue::clear() {
    for (const auto& [signature, run] : runs_) {
        if (is_unclaimed_and_running(*run)) {
            run->cancel();
        }
    }
    auto wrappers = std::move(wrappers_);
    *this = GuessQueue(*headers_, *log_);
    wrappers_ = std::move(wrappers);
}

void GuessQueue::cancel_unwanted() {
    std::set<const SpeculativeRun*> wanted;
    for (const Guess& guess : guesses_) {
        if (!guess.is_claimed) {
            wanted.insert(guess.run.get());
        }
    }
    std::erase_if(runs_, [&](const auto& entry) {
        const bool is_unwanted =
            is_unclaimed_and_running(*entry.second) && !wanted.contains(entry.second.get());
        if (is_unwanted) {
            entry.second->cancel();
        }
        return is_unwanted;
    });
}

/// Several extensions may compile one source. They are taken to come in order.
GuessQueue::Guess* GuessQueue::match(const ParsedCommand& command, const std::string& signature) {
    Guess* earliest = nullptr;
    const auto [first, last] = by_subject_.equal_range(subject_of(command));
    for (auto entry = first; entry != last; ++entry) {
        Guess& guess = guesses_[entry->second];
        if (!guess.is_claimed && guess.signature == signature) {
            return &guess;
        }
        earliest = earliest == nullptr && !guess.is_claimed ? &guess : earliest;
    }
    return earliest;
}

std::vector<Claim> GuessQueue::claim(const std::vector<const ParsedCommand*>& commands) {
    std::vector<Claim> claims(commands.size());
    std::set<std::string> corrected_kinds;
    bool has_differed = false;
    for (std::size_t index = 0; index < commands.size() && !guesses_.empty(); ++index) {
        const ParsedCommand& command = *commands[index];
        if (!command.is_compile() && !command.is_link()) {
            continue;
        }
        const std::string signature = command.signature();
        Claim& claim = claims[index];
        claim.why = {Reason::not_predicted};
        if (Guess* const guess = match(command, signature)) {
            guess->is_claimed = true;
            --unclaimed_;
            issued_outputs_.insert(issue_name(command));
            latest_context_ = command.action.context;
            const bool is_right = guess->signature == signature;
            claim.why = {is_right ? Reason::not_started : Reason::different_command};
            has_differed |= !is_right;
            if (is_right) {
                patches_[guess->kind].confirm();
            } else if (patches_[guess->kind].learn({guess->predicted.argv, command.action.argv,
                                                    groups_[guess->group].name})) {
                corrected_kinds.insert(guess->kind);
            }
        }
        if (const auto run = runs_.find(signature); run != runs_.end()) {
            claim.run = run->second;
            claim.run->claim();
        }
    }
    for (Guess& guess : guesses_) {
        if (!guess.is_claimed && corrected_kinds.contains(guess.kind)) {
            predict(guess);
        } else if (guess.is_link && !corrected_kinds.empty()) {
            drop_run(guess);
        }
        look_for_source(guess);
    }
    if (has_differed) {
        cancel_unwanted();
    }
    return claims;
}

void GuessQueue::drop_run(Guess& guess) {
    if (guess.run && !guess.is_claimed && (guess.run->has_finished() || !guess.run->is_claimed())) {
        guess.run->cancel();
        runs_.erase(guess.signature);
        guess.run = nullptr;
    }
}

void GuessQueue::distrust() {
    for (Guess& guess : guesses_) {
        if (!guess.run || !guess.run->has_finished() || guess.retries >= most_retries) {
            continue;
        }
        const Why& problem = guess.run->outcome().problem;
        if (!problem || problem.reason == Reason::guess_failed) {
            ++guess.retries;
            drop_run(guess);
        }
    }
}

void GuessQueue::note_miss() {
    if (std::exchange(has_missed_, true)) {
        return;
    }
    for (Guess& guess : guesses_) {
        if (guess.run && guess.run->has_finished() &&
            guess.run->outcome().problem.reason == Reason::not_started) {
            drop_run(guess);
        }
    }
}

void GuessQueue::yield() {
    SpeculativeRun* youngest = nullptr;
    for (const auto& [signature, run] : runs_) {
        if (is_unclaimed_and_running(*run) &&
            (youngest == nullptr || run->start() > youngest->start())) {
            youngest = run.get();
        }
    }
    if (youngest != nullptr && (!yielding_ || yielding_->has_finished())) {
        for (Guess& guess : guesses_) {
            if (guess.run.get() == youngest) {
                yielding_ = guess.run;
                drop_run(guess);
            }
        }
    }
}

/// Once the script has asked for one of the objects, it is about to ask for the link too.
bool GuessQueue::is_ready_to_link(const Guess& link) const {
    const Group& group = groups_[link.group];
    return group.end - group.first > 1 &&
           std::all_of(guesses_.begin() + static_cast<std::ptrdiff_t>(group.first),
                       guesses_.begin() + static_cast<std::ptrdiff_t>(group.end),
                       [](const Guess& guess) {
                           return guess.is_link ||
                                  (!guess.is_claimed && guess.run && guess.run->has_finished() &&
                                   !guess.run->outcome().output_file.empty());
                       });
}

GuessQueue::Guess* GuessQueue::next() {
    Guess* best = nullptr;
    for (Guess& guess : guesses_) {
        if (guess.is_claimed || guess.run || !guess.is_runnable || !guess.has_source ||
            unwatchable_kinds_.contains(guess.kind) || patches_[guess.kind].is_hopeless()) {
            continue;
        }
        if (guess.is_link && is_ready_to_link(guess)) {
            return &guess;
        }
        if (!guess.is_link && (best == nullptr || guess.cost.seconds > best->cost.seconds)) {
            best = &guess;
        }
    }
    return best;
}

std::shared_ptr<SpeculativeRun> GuessQueue::start(Guess& guess, Pool::Slot& slot) {
    Redirects redirects;
    if (!guess.is_link && file_of(guess) != guess.subject) {
        redirects[ParsedCommand(guess.predicted).source()] = file_of(guess);
    }
    const Group& group = groups_[guess.group];
    for (std::size_t index = group.first; guess.is_link && index < group.end; ++index) {
        if (const Guess& compile = guesses_[index]; !compile.is_link) {
            redirects[ParsedCommand(compile.predicted).output()] =
                compile.run->outcome().output_file;
        }
    }
    const auto run =
        std::make_shared<SpeculativeRun>(unwrapped(command_of(guess)), std::move(redirects), slot,
                                         has_missed_ ? SpeculativeRun::Unchanged::checked
                                                     : SpeculativeRun::Unchanged::presumed_cached);
    runs_[guess.signature] = run;
    const auto [first, last] = by_subject_.equal_range(guess.subject);
    for (auto entry = first; entry != last; ++entry) {
        if (Guess& twin = guesses_[entry->second]; twin.signature == guess.signature) {
            twin.run = run;
        }
    }
    return run;
}

void GuessQueue::note_finished(const SpeculativeRun& run) {
    const SpeculativeRun::Outcome& outcome = run.outcome();
    if (!outcome.problem) {
        return;
    }
    for (Guess& guess : guesses_) {
        if (guess.run.get() != &run) {
            continue;
        }
        if (outcome.problem.reason == Reason::untraced ||
            outcome.problem.reason == Reason::wrapper ||
            outcome.problem.reason == Reason::network) {
            unwatchable_kinds_.insert(guess.kind);
        } else if ((outcome.problem.reason == Reason::not_started && has_missed_) ||
                   (outcome.problem.reason == Reason::changed_while_running &&
                    guess.retries++ < most_retries)) {
            drop_run(guess);
        }
    }
}

}  // namespace pyext::exec
