#include "exec/cache/build_log.hpp"

#include <algorithm>

#include "exec/cache/shared_cache.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"
#include "toolchain/source_size.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view last_run_tag = "pyext last run 1\n";

/// Rough figures for GCC at -O2. Only their order matters for time.
struct SourceCost {
    Cost base;
    double seconds_per_byte;
};
constexpr SourceCost c_cost = {{0.05, 100'000'000}, 2e-5};
constexpr SourceCost cxx_cost = {{1, 400'000'000}, 6e-5};
constexpr SourceCost heavy_cost = {{80, 1'900'000'000}, 6e-5};
constexpr SourceCost device_cost = {{5, 2'000'000'000, true}, 6e-4};
constexpr SourceCost heavy_device_cost = {{160, 4'000'000'000, true}, 6e-4};
constexpr Cost link_cost = {0.03, 50'000'000};
constexpr std::uint64_t preprocessing_memory = 50'000'000;

/// Most of torch's sources reach its headers through macros or headers of their own.
bool may_include_torch(const ParsedCommand& command) {
    return std::ranges::any_of(command.argv, [](const std::string& word) {
        return word.ends_with("/torch/csrc/api/include");
    });
}

std::string run_name(const ParsedCommand& command) {
    const PrefixMap prefixes(command.context());
    const std::string subject = command.is_compile() ? command.source() : std::string();
    return store::digest_of_fields({prefixes.hide(command.context().directory),
                                    prefixes.hide(subject), prefixes.hide(command.output())});
}

/// Unlike `run_name`, it is the same in any folder.
std::string shared_run_name(const ParsedCommand& command) {
    return text::replace(command.label(), command.context().directory + "/", "");
}

}  // namespace

Cost BuildLog::estimate(const ParsedCommand& command, const std::string& redirect) const {
    if (!command.is_compile() && !command.is_link()) {
        return {};
    }
    if (const auto last = last_run(run_name(command)); last && last->cost.seconds > 0) {
        return {last->cost.seconds, command.is_remote ? preprocessing_memory : last->cost.memory};
    }
    if (command.is_link()) {
        return link_cost;
    }
    const std::string source = command.context().resolve(command.source());
    SourceCost cost = c_cost;
    if (source.ends_with(".cu") ||
        (command.invocation.is_nvcc && text::is_among("cu", command.argv))) {
        cost = may_include_torch(command) ? heavy_device_cost : device_cost;
    } else if (toolchain::is_cxx_source(source)) {
        cost = may_include_torch(command) ? heavy_cost : cxx_cost;
    }
    const std::uint64_t size = toolchain::source_size(redirect.empty() ? source : redirect);
    return {cost.base.seconds + (cost.seconds_per_byte * static_cast<double>(size)),
            command.is_remote ? preprocessing_memory
                              : std::max(cost.base.memory, largest_memory_.load()),
            cost.base.is_provisional && !command.is_remote};
}

Why BuildLog::explain_miss(const ParsedCommand& command, const Key& key) const {
    const auto last = last_run(run_name(command));
    if (!last) {
        const auto elsewhere = shared_ != nullptr && command.context().options.explain
                                   ? shared_->key_elsewhere(shared_run_name(command))
                                   : std::nullopt;
        const Why why =
            key.difference_from(elsewhere.value_or(key.lines), PrefixMap(command.context()));
        return why ? Why{Reason::shared_mismatch, why.describe()} : Why{Reason::first_build};
    }
    const Why why = key.difference_from(last->key_lines, PrefixMap(command.context()));
    return why ? why : Why{Reason::not_in_cache};
}

void BuildLog::remember(const ParsedCommand& command, const Key& key,
                        std::optional<Cost> measured) {
    if (measured && measured->memory > largest_memory_) {
        largest_memory_ = measured->memory;
    }
    if (shared_ != nullptr) {
        shared_->note_key(shared_run_name(command), key.lines);
    }
    const std::string name = run_name(command);
    if (!measured) {
        const LastRun last = last_run(name).value_or(LastRun{});
        if (last.key_lines == key.lines) {
            return;
        }
        measured = last.cost;
    }
    remember(name, {key.lines, *measured});
}

std::optional<LastRun> BuildLog::last_run(const std::string& name) const {
    const std::string bytes =
        store_ == nullptr ? "" : store_->get(store::RecordKind::last_run, name);
    store::Decoder decoder(last_run_tag, bytes);
    LastRun run{decoder.texts(), {decoder.seconds(), decoder.number()}};
    return decoder.is_sound() ? std::optional(std::move(run)) : std::nullopt;
}

void BuildLog::remember(const std::string& name, const LastRun& run) {
    if (store_ != nullptr) {
        store::Encoder encoder(last_run_tag);
        encoder.texts(run.key_lines);
        encoder.seconds(run.cost.seconds);
        encoder.number(run.cost.memory);
        store_->put(store::RecordKind::last_run, name, std::move(encoder).seal());
    }
}

}  // namespace pyext::exec
