#include "exec/cache/result_cache.hpp"

#include <algorithm>

#include "os/error.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "toolchain/source_size.hpp"

namespace pyext::exec {
namespace {

/// Rough figures for GCC at -O2. Only their order matters for time.
struct SourceCost {
    Cost base;
    double seconds_per_byte;
};
constexpr SourceCost c_cost = {{0.05, 100'000'000}, 2e-5};
constexpr SourceCost cxx_cost = {{1, 400'000'000}, 6e-5};
constexpr SourceCost heavy_cost = {{80, 1'900'000'000}, 6e-5};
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
    return digest_of_fields({prefixes.hide(command.context().directory), prefixes.hide(subject),
                             prefixes.hide(command.output())});
}

std::optional<LastRun> last_run_of(const ParsedCommand& command) {
    const auto cache = Store::cache(command.context().options);
    return cache ? cache->last_run(run_name(command)) : std::nullopt;
}

}  // namespace

InputSnapshot ResultCache::snapshot(std::shared_ptr<const Context> context, Redirects redirects) {
    return {std::move(context), digests_, std::move(redirects)};
}

Lookup ResultCache::find(const std::string& key, InputSnapshot& snapshot) const {
    const Options& options = snapshot.context().options;
    Lookup found{.why = {options.force ? Reason::forced : Reason::cache_off}};
    if (const auto cache = Store::cache(options); cache && !options.force) {
        found = cache->find(key, snapshot);
    }
    if (const auto folder = folder_->path_if_made(); folder && !found.result) {
        Lookup nearby = Store(StoreFiles(*folder)).find(key, snapshot);
        if (nearby.result) {
            return nearby;
        }
    }
    return found;
}

Lookup ResultCache::find(const ParsedCommand& command, const Key& key,
                         InputSnapshot& snapshot) const {
    Lookup found = find(key.digest, snapshot);
    if (!found.result && !found.why) {
        const auto last = last_run_of(command);
        found.why = last ? key.difference_from(last->key_lines, snapshot.prefixes())
                         : Why{Reason::first_build};
        if (!found.why) {
            found.why = {Reason::not_in_cache};
        }
    }
    return found;
}

Why ResultCache::keep(const std::string& key, Result& result, Reach reach,
                      const InputSnapshot& snapshot) {
    const Context& context = snapshot.context();
    const auto cache = reach == Reach::this_build ? std::nullopt : Store::cache(context.options);
    const bool is_cached = cache && cache->put(key, result, snapshot.prefixes());
    if (reach != Reach::later_builds && (!is_cached || context.options.force)) {
        Store(StoreFiles(folder_->path(context))).put(key, result, snapshot.prefixes());
    }
    return cache && !is_cached ? Why{Reason::cache_unwritable} : Why{};
}

Cost ResultCache::estimate(const ParsedCommand& command, const std::string& redirect) const {
    if (!command.is_compile() && !command.is_link()) {
        return {};
    }
    if (const auto last = last_run_of(command); last && last->seconds > 0) {
        return {last->seconds, command.is_remote ? preprocessing_memory : last->peak_memory};
    }
    if (command.is_link()) {
        return link_cost;
    }
    const std::string source = command.context().resolve(command.source());
    SourceCost cost = c_cost;
    if (toolchain::is_cxx_source(source) || source.ends_with(".cu")) {
        cost = may_include_torch(command) ? heavy_cost : cxx_cost;
    }
    const std::uint64_t size = toolchain::source_size(redirect.empty() ? source : redirect);
    return {cost.base.seconds + (cost.seconds_per_byte * static_cast<double>(size)),
            command.is_remote ? preprocessing_memory
                              : std::max(cost.base.memory, largest_memory_.load())};
}

void ResultCache::remember(const ParsedCommand& command, const Key& key,
                           std::optional<Cost> measured) {
    if (measured && measured->memory > largest_memory_) {
        largest_memory_ = measured->memory;
    }
    const auto cache = Store::cache(command.context().options);
    if (!cache) {
        return;
    }
    if (!measured) {
        const LastRun last = last_run_of(command).value_or(LastRun{});
        if (last.key_lines == key.lines) {
            return;
        }
        measured = {last.seconds, last.peak_memory};
    }
    cache->remember(run_name(command), {key.lines, measured->seconds, measured->memory});
}

}  // namespace pyext::exec
