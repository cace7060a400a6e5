#include "exec/lookahead/guess_queue.hpp"

#include <algorithm>

#include "os/path.hpp"

namespace pyext::exec {
namespace {

/// A script that rewrites a header before every extension would otherwise keep guesses repeating.
constexpr int most_retries = 3;

std::string subject_of(const Recipe& recipe) {
    return recipe.is_compile() ? path::normalize(recipe.context().resolve(recipe.source()))
                               : path::basename(recipe.output());
}

std::string issue_name(const Recipe& recipe) {
    return recipe.signature() + recipe.context().resolve(recipe.output());
}

bool is_in_the_air(const Flight& flight) { return !flight.has_landed() && !flight.is_claimed(); }

}  // namespace

Recipe Forecast::recipe_of(const Guess& guess) const {
    Action action = guess.predicted;
    if (const auto lesson = lessons_.find(guess.kind); lesson != lessons_.end()) {
        action.argv = lesson->second.correction().apply(action.argv, groups_[guess.group].name);
    }
    if (latest_context_ && latest_context_->directory == action.context->directory) {
        action.context = latest_context_;
    }
    return workshop_->headers.recipe_for(std::move(action));
}

void Forecast::predict(Guess& guess) {
    const Recipe recipe = recipe_of(guess);
    guess.signature = recipe.signature();
    guess.is_runnable = !recipe.refusal;
    const auto flight = flights_.find(guess.signature);
    guess.flight = flight == flights_.end() ? nullptr : flight->second;
    if (!guess.is_claimed && guess.is_runnable && issued_outputs_.contains(issue_name(recipe))) {
        guess.is_claimed = true;
        --unclaimed_;
    }
}

std::string Forecast::file_of(const Guess& guess) const {
    const auto located = located_sources_.find(guess.subject);
    return located == located_sources_.end() ? guess.subject : located->second;
}

void Forecast::locate_source(const std::string& source, const std::string& file) {
    located_sources_[source] = file;
    const auto [first, last] = by_subject_.equal_range(source);
    for (auto entry = first; entry != last; ++entry) {
        guesses_[entry->second].has_source = false;
        look_for_source(guesses_[entry->second]);
    }
}

void Forecast::look_for_source(Guess& guess) const {
    if (!guess.has_source && !guess.is_claimed && (guess.is_link || os::is_file(file_of(guess)))) {
        guess.has_source = true;
        guess.cost = workshop_->results.estimate(Recipe(guess.predicted), file_of(guess));
    }
}

void Forecast::expect(const std::vector<std::vector<Action>>& groups) {
    guesses_.clear();
    groups_.clear();
    by_subject_.clear();
    latest_context_.reset();
    for (const std::vector<Action>& actions : groups) {
        Group group{.first = guesses_.size()};
        for (const Action& action : actions) {
            const Recipe recipe(action);
            if (recipe.is_link()) {
                group.name = text::partition(path::basename(recipe.output()), ".").before;
            } else if (!recipe.is_compile()) {
                continue;
            }
            by_subject_.emplace(subject_of(recipe), guesses_.size());
            guesses_.push_back(
                {.predicted = action,
                 .group = groups_.size(),
                 .kind = recipe.is_link() ? "link" : path::extension(recipe.source()),
                 .subject = subject_of(recipe),
                 .is_link = recipe.is_link()});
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

void Forecast::clear() {
    for (const auto& [signature, flight] : flights_) {
        if (is_in_the_air(*flight)) {
            flight->cancel();
        }
    }
    *this = Forecast(*workshop_);
}

void Forecast::cancel_unwanted() {
    std::set<const Flight*> wanted;
    for (const Guess& guess : guesses_) {
        if (!guess.is_claimed) {
            wanted.insert(guess.flight.get());
        }
    }
    std::erase_if(flights_, [&](const auto& entry) {
        const bool is_unwanted =
            is_in_the_air(*entry.second) && !wanted.contains(entry.second.get());
        if (is_unwanted) {
            entry.second->cancel();
        }
        return is_unwanted;
    });
}

/// Several extensions may compile one source. They are taken to come in order.
Forecast::Guess* Forecast::match(const Recipe& recipe, const std::string& signature) {
    Guess* earliest = nullptr;
    const auto [first, last] = by_subject_.equal_range(subject_of(recipe));
    for (auto entry = first; entry != last; ++entry) {
        Guess& guess = guesses_[entry->second];
        if (!guess.is_claimed && guess.signature == signature) {
            return &guess;
        }
        earliest = earliest == nullptr && !guess.is_claimed ? &guess : earliest;
    }
    return earliest;
}

std::vector<Claim> Forecast::claim(const std::vector<const Recipe*>& recipes) {
    std::vector<Claim> claims(recipes.size());
    std::set<std::string> corrected_kinds;
    bool has_differed = false;
    for (std::size_t index = 0; index < recipes.size() && !guesses_.empty(); ++index) {
        const Recipe& recipe = *recipes[index];
        if (!recipe.is_compile() && !recipe.is_link()) {
            continue;
        }
        const std::string signature = recipe.signature();
        Claim& claim = claims[index];
        claim.why = {Reason::not_predicted};
        if (Guess* const guess = match(recipe, signature)) {
            guess->is_claimed = true;
            --unclaimed_;
            issued_outputs_.insert(issue_name(recipe));
            latest_context_ = recipe.action.context;
            const bool is_right = guess->signature == signature;
            claim.why = {is_right ? Reason::not_started : Reason::different_command};
            has_differed |= !is_right;
            if (is_right) {
                lessons_[guess->kind].confirm();
            } else if (lessons_[guess->kind].learn({guess->predicted.argv, recipe.action.argv,
                                                    groups_[guess->group].name})) {
                corrected_kinds.insert(guess->kind);
            }
        }
        if (const auto flight = flights_.find(signature); flight != flights_.end()) {
            claim.flight = flight->second;
            claim.flight->claim();
        }
    }
    for (Guess& guess : guesses_) {
        if (!guess.is_claimed && corrected_kinds.contains(guess.kind)) {
            predict(guess);
        } else if (guess.is_link && !corrected_kinds.empty()) {
            drop_flight(guess);
        }
        look_for_source(guess);
    }
    if (has_differed) {
        cancel_unwanted();
    }
    return claims;
}

void Forecast::drop_flight(Guess& guess) {
    if (guess.flight && !guess.is_claimed &&
        (guess.flight->has_landed() || !guess.flight->is_claimed())) {
        guess.flight->cancel();
        flights_.erase(guess.signature);
        guess.flight = nullptr;
    }
}

void Forecast::distrust() {
    for (Guess& guess : guesses_) {
        if (!guess.flight || !guess.flight->has_landed() || guess.retries >= most_retries) {
            continue;
        }
        const Why& problem = guess.flight->outcome().problem;
        if (!problem || problem.reason == Reason::guess_failed) {
            ++guess.retries;
            drop_flight(guess);
        }
    }
}

void Forecast::yield() {
    Flight* youngest = nullptr;
    for (const auto& [signature, flight] : flights_) {
        if (is_in_the_air(*flight) &&
            (youngest == nullptr || flight->start() > youngest->start())) {
            youngest = flight.get();
        }
    }
    if (youngest != nullptr && (!yielding_ || yielding_->has_landed())) {
        for (Guess& guess : guesses_) {
            if (guess.flight.get() == youngest) {
                yielding_ = guess.flight;
                drop_flight(guess);
            }
        }
    }
}

/// Once the script has asked for one of the objects, it is about to ask for the link too.
bool Forecast::is_ready_to_link(const Guess& link) const {
    const Group& group = groups_[link.group];
    return group.end - group.first > 1 &&
           std::all_of(guesses_.begin() + static_cast<std::ptrdiff_t>(group.first),
                       guesses_.begin() + static_cast<std::ptrdiff_t>(group.end),
                       [](const Guess& guess) {
                           return guess.is_link || (!guess.is_claimed && guess.flight &&
                                                    guess.flight->has_landed() &&
                                                    !guess.flight->outcome().output_file.empty());
                       });
}

Forecast::Guess* Forecast::next() {
    Guess* best = nullptr;
    for (Guess& guess : guesses_) {
        if (guess.is_claimed || guess.flight || !guess.is_runnable || !guess.has_source ||
            unwatchable_kinds_.contains(guess.kind) || lessons_[guess.kind].is_hopeless()) {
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

std::shared_ptr<Flight> Forecast::start(Guess& guess, Pool::Slot& slot) {
    StandIns stand_ins;
    if (!guess.is_link && file_of(guess) != guess.subject) {
        stand_ins[Recipe(guess.predicted).source()] = file_of(guess);
    }
    const Group& group = groups_[guess.group];
    for (std::size_t index = group.first; guess.is_link && index < group.end; ++index) {
        if (const Guess& compile = guesses_[index]; !compile.is_link) {
            stand_ins[Recipe(compile.predicted).output()] = compile.flight->outcome().output_file;
        }
    }
    const auto flight = std::make_shared<Flight>(recipe_of(guess), std::move(stand_ins), slot);
    flights_[guess.signature] = flight;
    const auto [first, last] = by_subject_.equal_range(guess.subject);
    for (auto entry = first; entry != last; ++entry) {
        if (Guess& twin = guesses_[entry->second]; twin.signature == guess.signature) {
            twin.flight = flight;
        }
    }
    return flight;
}

void Forecast::note_landing(const Flight& flight) {
    const Flight::Outcome& outcome = flight.outcome();
    if (!outcome.problem) {
        return;
    }
    for (Guess& guess : guesses_) {
        if (guess.flight.get() != &flight) {
            continue;
        }
        if (outcome.problem.reason == Reason::untraced ||
            outcome.problem.reason == Reason::network) {
            unwatchable_kinds_.insert(guess.kind);
        } else if (outcome.problem.reason == Reason::changed_while_running &&
                   guess.retries++ < most_retries) {
            drop_flight(guess);
        }
    }
}

}  // namespace pyext::exec
