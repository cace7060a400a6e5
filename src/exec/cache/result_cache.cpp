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
bool may_include_torch(const Recipe& recipe) {
    return std::ranges::any_of(recipe.argv, [](const std::string& word) {
        return word.ends_with("/torch/csrc/api/include");
    });
}

std::string run_name(const Recipe& recipe) {
    const Roots roots(recipe.context());
    const std::string subject = recipe.is_compile() ? recipe.source() : std::string();
    return digest_of_fields(
        {roots.hide(recipe.context().directory), roots.hide(subject), roots.hide(recipe.output())});
}

std::optional<LastRun> last_run_of(const Recipe& recipe) {
    const auto cache = Store::cache(recipe.context().options);
    return cache ? cache->last_run(run_name(recipe)) : std::nullopt;
}

}  // namespace

Survey Results::survey(std::shared_ptr<const Context> context, StandIns stand_ins) {
    return {std::move(context), digests_, std::move(stand_ins)};
}

Found Results::find(const std::string& key, Survey& survey) const {
    const Options& options = survey.context().options;
    Found found{.why = {options.force ? Reason::forced : Reason::cache_off}};
    if (const auto cache = Store::cache(options); cache && !options.force) {
        found = cache->find(key, survey);
    }
    if (const auto folder = folder_->path_if_made(); folder && !found.result) {
        Found nearby = Store(StoreFiles(*folder)).find(key, survey);
        if (nearby.result) {
            return nearby;
        }
    }
    return found;
}

Found Results::find(const Recipe& recipe, const Key& key, Survey& survey) const {
    Found found = find(key.digest, survey);
    if (!found.result && !found.why) {
        const auto last = last_run_of(recipe);
        found.why =
            last ? key.difference_from(last->key_lines, survey.roots()) : Why{Reason::first_build};
        if (!found.why) {
            found.why = {Reason::not_in_cache};
        }
    }
    return found;
}

Why Results::keep(const std::string& key, Result& result, Reach reach, const Survey& survey) {
    const Context& context = survey.context();
    const auto cache = reach == Reach::this_build ? std::nullopt : Store::cache(context.options);
    const bool is_cached = cache && cache->put(key, result, survey.roots());
    if (reach != Reach::later_builds && (!is_cached || context.options.force)) {
        Store(StoreFiles(folder_->path(context))).put(key, result, survey.roots());
    }
    return cache && !is_cached ? Why{Reason::cache_unwritable} : Why{};
}

Cost Results::estimate(const Recipe& recipe, const std::string& stand_in) const {
    if (!recipe.is_compile() && !recipe.is_link()) {
        return {};
    }
    if (const auto last = last_run_of(recipe); last && last->seconds > 0) {
        return {last->seconds, recipe.is_remote ? preprocessing_memory : last->peak_memory};
    }
    if (recipe.is_link()) {
        return link_cost;
    }
    const std::string source = recipe.context().resolve(recipe.source());
    SourceCost cost = c_cost;
    if (toolchain::is_cxx_source(source) || source.ends_with(".cu")) {
        cost = may_include_torch(recipe) ? heavy_cost : cxx_cost;
    }
    const std::uint64_t size = toolchain::source_size(stand_in.empty() ? source : stand_in);
    return {cost.base.seconds + (cost.seconds_per_byte * static_cast<double>(size)),
            recipe.is_remote ? preprocessing_memory
                             : std::max(cost.base.memory, largest_memory_.load())};
}

void Results::remember(const Recipe& recipe, const Key& key, std::optional<Cost> measured) {
    if (measured && measured->memory > largest_memory_) {
        largest_memory_ = measured->memory;
    }
    const auto cache = Store::cache(recipe.context().options);
    if (!cache) {
        return;
    }
    if (!measured) {
        const LastRun last = last_run_of(recipe).value_or(LastRun{});
        if (last.key_lines == key.lines) {
            return;
        }
        measured = {last.seconds, last.peak_memory};
    }
    cache->remember(run_name(recipe), {key.lines, measured->seconds, measured->memory});
}

}  // namespace pyext::exec
