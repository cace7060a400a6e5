#include "exec/precompiled.hpp"

#include <unistd.h>

#include <algorithm>

#include "exec/schedule/jobserver.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "toolchain/opening_includes.hpp"

namespace pyext::exec {
namespace {

/// Clang's headers remember where they were made, as GCC's do with `-g3`, and a launcher could not
/// see the header.
bool can_use_header(const Recipe& recipe) {
    const auto is_in_the_way = [](const std::string& word) {
        return word.starts_with("-include") || word.starts_with("-imacros") ||
               word.starts_with("-x") || word == "-MP" ||
               (word.starts_with("-g") && word.ends_with("3"));
    };
    if (recipe.refusal || recipe.invocation.program_words != 1 || recipe.has_own_cache ||
        recipe.invocation.names_dependency_target ||
        std::ranges::any_of(recipe.argv, is_in_the_way)) {
        return false;
    }
    const auto program = os::find_program(recipe.argv.front(), recipe.context().variable("PATH"));
    const std::string name = path::basename(path::real(program.value_or("")));
    return !text::contains(name, "clang") &&
           (text::contains(name, "g++") || text::contains(name, "gcc") || name.ends_with("c++"));
}

/// The same command, with nothing left in it that is particular to one source.
Recipe header_recipe(const Recipe& recipe) {
    Action action = recipe.action;
    const toolchain::Invocation invocation = toolchain::analyse(action.argv);
    invocation.output.write(action.argv, "opening.gch");
    if (invocation.dependency_file) {
        invocation.dependency_file->write(action.argv, "opening.d");
    }
    const auto source =
        action.argv.begin() + static_cast<std::ptrdiff_t>(invocation.inputs.front());
    *source = "opening.cpp";
    action.argv.insert(source, {"-x", "c++-header"});
    Recipe header(std::move(action));
    header.opening = recipe.opening;
    return header;
}

}  // namespace

void PrecompiledHeaders::plan(const std::vector<Action>& actions) {
    if (actions.size() < fewest_sources || !actions.front().context->options.precompiled_headers) {
        return;
    }
    std::map<std::string, Strings> sources_by_opening;
    for (const Action& action : actions) {
        const toolchain::Invocation invocation = toolchain::analyse(action.argv);
        if (invocation.kind == toolchain::Invocation::Kind::compile) {
            const std::string source =
                path::normalize(action.context->resolve(action.argv[invocation.inputs.front()]));
            if (toolchain::is_cxx_source(source)) {
                sources_by_opening[toolchain::heavy_opening(source)].push_back(source);
            }
        }
    }
    const std::scoped_lock lock(lock_);
    for (const auto& [opening, sources] : sources_by_opening) {
        if (!opening.empty() && sources.size() >= fewest_sources) {
            for (const std::string& source : sources) {
                openings_[source] = opening;
            }
        }
    }
}

void PrecompiledHeaders::forget() {
    const std::scoped_lock lock(lock_);
    openings_.clear();
}

Recipe PrecompiledHeaders::recipe_for(Action action) const {
    Recipe recipe(std::move(action));
    const std::scoped_lock lock(lock_);
    if (recipe.is_compile() && !openings_.empty()) {
        const std::string source = recipe.context().resolve(recipe.source());
        const auto planned = openings_.find(path::normalize(source));
        if (planned != openings_.end() && can_use_header(recipe) &&
            toolchain::heavy_opening(source) == planned->second) {
            recipe.opening = planned->second;
        }
    }
    return recipe;
}

std::optional<Precompiled> PrecompiledHeaders::obtain(const Recipe& recipe, Cancel& cancel) {
    const Recipe header = header_recipe(recipe);
    Survey before = results_->survey(recipe.action.context);
    Key key(header, before);
    key.inputs.clear();
    key.doubt = {};
    // The header holds the paths of what it read, whatever is mapped.
    key.digest = digest_of_fields({key.digest, before.establish(FactKind::place).value});

    const std::string lock_file = path::join(folder_->path(recipe.context()), key.digest + ".lock");
    std::optional<os::Descriptor> turn;
    while (!(turn = lock_shared_slot(lock_file, 1))) {
        cancel.check();
        std::this_thread::sleep_for(cancel_tick);
    }
    if (const std::scoped_lock lock(lock_); hopeless_.contains(key.digest)) {
        return std::nullopt;
    }
    Survey survey = before.renewed();
    auto [result, why] = results_->find(key.digest, survey);
    const auto is_intact = [&](const Output& output) {
        return survey.establish(FactKind::content, output.file).value == output.digest;
    };
    if (!result || result->outputs.size() != 1 || !is_intact(result->outputs.front())) {
        why = result ? Why{Reason::damaged_entry} : why;
        result = make(header, key, survey, why ? why : Why{Reason::first_build}, cancel);
    }
    if (!result) {
        const std::scoped_lock lock(lock_);
        hopeless_.insert(key.digest);
        return std::nullopt;
    }
    return Precompiled{result->outputs.front().file, std::move(result->facts)};
}

std::optional<Result> PrecompiledHeaders::make(const Recipe& recipe, const Key& key, Survey& survey,
                                               const Why& why, Cancel& cancel) {
    const std::string_view last_line = text::rpartition(text::strip(recipe.opening), " ").after;
    Step step{.kind = "precompile", .label = std::string(last_line), .why = why};
    PrivateRun run(recipe, recipe.context().temporary_directory(), {});
    run.make_header();
    run.run(key, survey, cancel);
    if (run.doubt) {
        return std::nullopt;
    }
    const std::string private_file = run.result.outputs.front().file;
    step.not_kept = results_->keep(key.digest, run.result, Results::Reach::both, survey);
    step.seconds = monotonic_seconds() - step.start;
    report_->add_quietly(std::move(step));
    return run.result.outputs.front().file == private_file ? std::nullopt
                                                           : std::optional(std::move(run.result));
}

}  // namespace pyext::exec
