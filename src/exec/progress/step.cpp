#include "exec/progress/step.hpp"

#include <algorithm>
#include <array>

#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view step_tag = "pyext step 2\n";

constexpr auto past_tenses = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"compile", "compiled"},
    {"link", "linked"},
    {"precompile", "precompiled"},
    {"translate", "translated"},
});

}  // namespace

Step Step::of(const ParsedCommand& command) {
    Step step{.kind = command.is_link() ? "link" : "command", .label = command.label()};
    if (command.is_compile()) {
        step.kind = "compile";
        step.argv = command.action.argv;
        step.directory = command.context().directory;
        step.output = command.output();
    }
    return step;
}

void Step::settle(const std::optional<WorkAhead>& ahead) {
    is_reused = !ahead || ahead->why.reason == Reason::shared_hit;
    if (is_reused) {
        seconds = os::monotonic_seconds() - start;
        why = {ahead || why.reason == Reason::shared_hit ? Reason::shared_hit : Reason::cached};
        return;
    }
    start = ahead->start;
    seconds = ahead->cost.seconds;
    why = ahead->why;
    not_kept = ahead->not_kept;
    reused_parts = ahead->reused_parts;
    guess = {ahead->was_guess ? Reason::adopted : Reason::none};
}

std::string Step::headline() const {
    std::string_view verb = "ran";
    for (const auto& [present, past] : past_tenses) {
        verb = kind == present ? past : verb;
    }
    if (is_reused || has_failed) {
        verb = is_reused ? "reused" : "failed";
    }
    return std::string(verb) + " " + text::printable(label);
}

std::string Step::explanation() const {
    std::string line = headline() + ": " + why.describe();
    if (!reused_parts.empty()) {
        Strings parts = reused_parts;  // They come in the order in which they ended.
        std::ranges::sort(parts);
        line += "; from the cache: " + text::printable(text::join(parts, ", "));
    }
    if (guess) {
        line += "; look-ahead: " + guess.describe();
    }
    if (not_kept) {
        line += "; not kept: " + not_kept.describe();
    }
    return line;
}

std::string encode_step(const Step& step) {
    store::Encoder encoder(step_tag);
    encoder.texts(step.argv);
    encoder.texts(step.reused_parts);
    for (const std::string* text : {&step.kind, &step.label, &step.directory, &step.output}) {
        encoder.text(*text);
    }
    encoder.seconds(step.start);
    encoder.seconds(step.seconds);
    encoder.number(step.is_reused ? 1 : 0);
    encoder.number(step.has_failed ? 1 : 0);
    for (const Why* why : {&step.why, &step.guess, &step.not_kept}) {
        encoder.number(static_cast<std::uint64_t>(why->reason));
        encoder.text(why->detail);
    }
    return std::move(encoder).seal();
}

std::optional<Step> decode_step(std::string_view record) {
    store::Decoder decoder(step_tag, record);
    Step step{.argv = decoder.texts()};
    step.reused_parts = decoder.texts();
    for (std::string* text : {&step.kind, &step.label, &step.directory, &step.output}) {
        *text = decoder.text();
    }
    step.start = decoder.seconds();
    step.seconds = decoder.seconds();
    step.is_reused = decoder.number() != 0;
    step.has_failed = decoder.number() != 0;
    for (Why* why : {&step.why, &step.guess, &step.not_kept}) {
        *why = {static_cast<Reason>(decoder.number_up_to(static_cast<std::uint64_t>(last_reason))),
                decoder.text()};
    }
    return decoder.is_sound() ? std::optional(std::move(step)) : std::nullopt;
}

std::vector<Step> steps_in(const ipc::Journal& journal) {
    std::vector<Step> steps;
    for (const std::string& record : journal.read().all(ipc::Topic::step)) {
        if (auto step = decode_step(record)) {
            steps.push_back(std::move(*step));
        }
    }
    return steps;
}

}  // namespace pyext::exec
