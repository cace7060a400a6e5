#include "exec/precompiled.hpp"

#include <unistd.h>

#include <algorithm>

#include "os/locks.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "toolchain/opening_includes.hpp"

namespace pyext::exec {
namespace {

/// Clang's headers remember where they were made, as GCC's do with `-g3`, and a launcher could not
/// see the header.
bool can_use_header(const ParsedCommand& command) {
    const auto is_in_the_way = [](const std::string& word) {
        return word.starts_with("-include") || word.starts_with("-imacros") ||
               word.starts_with("-x") || word == "-MP" ||
               (word.starts_with("-g") && word.ends_with("3"));
    };
    return !command.refusal && command.compiler == toolchain::ProgramKind::gcc &&
           !command.has_own_cache && !command.is_remote &&
           !command.invocation.names_dependency_target &&
           std::ranges::none_of(command.argv, is_in_the_way);
}

/// The same command, with nothing left in it that is particular to one source.
ParsedCommand header_command(const ParsedCommand& command) {
    Action action = command.action;
    const toolchain::Invocation invocation = toolchain::analyse(action.argv);
    invocation.output.write(action.argv, "opening.gch");
    if (invocation.dependency_file) {
        invocation.dependency_file->write(action.argv, "opening.d");
    }
    const auto source =
        action.argv.begin() + static_cast<std::ptrdiff_t>(invocation.inputs.front());
    *source = "opening.cpp";
    action.argv.insert(source, {"-x", "c++-header"});
    ParsedCommand header(std::move(action));
    header.compiler = command.compiler;
    header.opening = command.opening;
    return header;
}

}  // namespace

void PrecompiledHeaders::plan(const std::vector<Action>& actions) {
    splits_.plan(actions);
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
    splits_.forget();
    const std::scoped_lock lock(lock_);
    openings_.clear();
}

ParsedCommand PrecompiledHeaders::parse(Action action, Use use) const {
    ParsedCommand command(std::move(action));
    command.recognise([this](const std::string& file) { return results_->kind_of(file); });
    const std::scoped_lock lock(lock_);
    if (use == Use::as_planned && command.is_compile() && !openings_.empty()) {
        const std::string source = command.context().resolve(command.source());
        const auto planned = openings_.find(path::normalize(source));
        if (planned != openings_.end() && can_use_header(command) &&
            toolchain::heavy_opening(source) == planned->second) {
            command.opening = planned->second;
        }
    }
    splits_.apply(command);
    return command;
}

std::optional<Precompiled> PrecompiledHeaders::obtain(const ParsedCommand& command,
                                                      Cancel& cancel) {
    const ParsedCommand header = header_command(command);
    InputSnapshot before = results_->snapshot(command.action.context);
    Key key(header, before);
    key.inputs.clear();
    key.doubt = {};
    // The header holds the paths of what it read, whatever is mapped.
    key.digest = store::digest_of_fields({key.digest, before.inspect(DependencyKind::place).value});

    const std::string lock_file =
        path::join(folder_->path(command.context()), key.digest + ".lock");
    std::optional<os::Descriptor> turn;
    while (!(turn = os::lock_shared_slot(lock_file, 1))) {
        cancel.check();
        std::this_thread::sleep_for(cancel_tick);
    }
    if (const std::scoped_lock lock(lock_); hopeless_.contains(key.digest)) {
        return std::nullopt;
    }
    InputSnapshot snapshot = before.renewed();
    auto [result, why] = results_->find(key.digest, snapshot, ResultCache::Scope::this_machine);
    const auto is_intact = [&](const store::Blob& output) {
        return snapshot.inspect(DependencyKind::content, output.file).value == output.digest;
    };
    if (!result || result->outputs.size() != 1 || !is_intact(result->outputs.front())) {
        why = result ? Why{Reason::damaged_entry} : why;
        result = make(header, key, snapshot, why ? why : Why{Reason::first_build}, cancel);
    }
    if (!result) {
        const std::scoped_lock lock(lock_);
        hopeless_.insert(key.digest);
        return std::nullopt;
    }
    return Precompiled{result->outputs.front().file, std::move(result->dependencies)};
}

std::optional<Result> PrecompiledHeaders::make(const ParsedCommand& command, const Key& key,
                                               InputSnapshot& snapshot, const Why& why,
                                               Cancel& cancel) {
    const std::string_view last_line = text::rpartition(text::strip(command.opening), " ").after;
    Step step{.kind = "precompile", .label = std::string(last_line), .why = why};
    PrivateRun run(command, command.context().temporary_directory(), {});
    run.make_header();
    TracedRun traced = run.run(key, snapshot, cancel);
    if (traced.doubt) {
        return std::nullopt;
    }
    Result& result = traced.result;
    const std::string private_file = result.outputs.front().file;
    step.not_kept = results_->keep(key.digest, result, ResultCache::Reach::both, snapshot,
                                   ResultCache::Scope::this_machine);
    step.seconds = os::monotonic_seconds() - step.start;
    progress_->add_quietly(std::move(step));
    return result.outputs.front().file == private_file ? std::nullopt
                                                       : std::optional(std::move(result));
}

}  // namespace pyext::exec
