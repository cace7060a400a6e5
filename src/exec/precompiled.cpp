#include "exec/precompiled.hpp"

#include <unistd.h>

#include <algorithm>

#include "os/locks.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "toolchain/opening_includes.hpp"
#include "toolchain/partitions.hpp"
#include "toolchain/shared_opening.hpp"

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
    const bool is_c = command.replaces_opening();
    *source =
        is_c ? path::join(path::dirname(*source), std::string(opening_name) + ".c") : "opening.cpp";
    action.argv.insert(source, {"-x", is_c ? "c-header" : "c++-header"});
    ParsedCommand header(std::move(action));
    header.compiler = command.compiler;
    header.opening = command.opening;
    return header;
}

/// Makes no header, and yet succeeds, if the opening does not suit.
ProcessResult drive_checked_header(DriverJob& job, Cancel& cancel) {
    const std::string preprocessed = path::join(job.folder, "opening.i");
    Strings argv = job.argv;
    job.command.invocation.output.write(argv, preprocessed);
    argv.emplace_back("-E");
    const ProcessResult first = job.run(job.launch(argv), job.log, cancel);
    return first.status == 0 &&
                   toolchain::suits_precompiling(os::read_regular_file(preprocessed), opening_name)
               ? job.run(job.launch(job.argv), job.log, cancel)
               : first;
}

os::SlotLock await_turn(const std::string& file, Cancel& cancel) {
    while (true) {
        if (auto turn = os::lock_shared_slot(file, 1)) {
            return std::move(*turn);
        }
        cancel.check();
        std::this_thread::sleep_for(cancel_tick);
    }
}

/// By source.
std::map<std::string, std::string> heavy_openings(const Strings& sources) {
    std::map<std::string, Strings> sources_by_opening;
    for (const std::string& source : sources) {
        sources_by_opening[toolchain::heavy_opening(source)].push_back(source);
    }
    std::map<std::string, std::string> openings;
    for (const auto& [opening, sharing] : sources_by_opening) {
        if (!opening.empty() && sharing.size() >= PrecompiledHeaders::fewest_sources) {
            for (const std::string& source : sharing) {
                openings[source] = opening;
            }
        }
    }
    return openings;
}

/// Whether a C source still has it is seen when it is taken out.
bool can_use_opening(const ParsedCommand& command, const std::string& opening) {
    return command.source().ends_with(".c")
               ? toolchain::compiles_as_c(command.argv, command.invocation) &&
                     !command.invocation.has_debug_information
               : toolchain::heavy_opening(command.context().resolve(command.source())) == opening;
}

}  // namespace

void PrecompiledHeaders::plan(const std::vector<Action>& actions) {
    splits_.plan(actions);
    if (actions.size() < fewest_sources || !actions.front().context->options.precompiled_headers) {
        return;
    }
    Strings in_cxx;
    Strings in_c;
    for (const Action& action : actions) {
        const toolchain::Invocation invocation = toolchain::analyse(action.argv);
        if (invocation.kind == toolchain::Invocation::Kind::compile) {
            const std::string source =
                path::normalize(action.context->resolve(action.argv[invocation.inputs.front()]));
            if (toolchain::is_cxx_source(source)) {
                in_cxx.push_back(source);
            } else if (source.ends_with(".c") && action.context->options.fast) {
                in_c.push_back(source);
            }
        }
    }
    std::map<std::string, std::string> planned = heavy_openings(in_cxx);
    if (in_c.size() >= fewest_c_sources) {
        planned.merge(toolchain::shared_openings(in_c, fewest_c_sources));
    }
    const std::scoped_lock lock(lock_);
    planned.merge(openings_);
    openings_ = std::move(planned);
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
            can_use_opening(command, planned->second)) {
            command.opening = planned->second;
        }
    }
    splits_.apply(command);
    return command;
}

std::optional<Precompiled> PrecompiledHeaders::obtain(const ParsedCommand& command,
                                                      InputSnapshot& before, Cancel& cancel) {
    const ParsedCommand header = header_command(command);
    Key key(header, before);
    key.inputs.clear();
    key.doubt = {};
    // The header holds the paths of what it read, whatever is mapped.
    key.digest = store::digest_of_fields({key.digest, before.inspect(DependencyKind::place).value});
    if (auto known = recall(key.digest, before)) {
        return known;
    }

    const std::string lock_file =
        path::join(folder_->path(command.context()), key.digest + ".lock");
    const os::SlotLock turn = await_turn(lock_file, cancel);
    if (const std::scoped_lock lock(lock_); hopeless_.contains(key.digest)) {
        return std::nullopt;
    }
    InputSnapshot snapshot = before.renewed();
    if (auto known = recall(key.digest, snapshot)) {
        return known;
    }
    auto [result, why] = results_->find(key.digest, snapshot, ResultCache::Scope::this_machine);
    const auto is_intact = [&](const store::Blob& output) {
        return snapshot.inspect(DependencyKind::content, output.file).value == output.digest;
    };
    if (!result || result->outputs.size() != 1 || !is_intact(result->outputs.front())) {
        why = result ? Why{Reason::damaged_entry} : why;
        result = make(header, key, snapshot, why ? why : Why{Reason::first_build}, cancel);
    }
    if (!result) {
        return std::nullopt;
    }
    Precompiled found{result->outputs.front().file, std::move(result->dependencies)};
    const std::scoped_lock lock(lock_);
    checked_[key.digest] = std::make_shared<Checked>(Checked{found, os::status(found.file)});
    return found;
}

std::optional<Precompiled> PrecompiledHeaders::recall(const std::string& key,
                                                      InputSnapshot& snapshot) const {
    std::unique_lock lock(lock_);
    const auto checked = checked_.contains(key) ? checked_.at(key) : nullptr;
    lock.unlock();
    const bool is_good = checked && os::status(checked->header.file) == checked->status &&
                         !snapshot.first_broken(checked->header.dependencies);
    return is_good ? std::optional(checked->header) : std::nullopt;
}

std::optional<Result> PrecompiledHeaders::make(const ParsedCommand& command, const Key& key,
                                               InputSnapshot& snapshot, const Why& why,
                                               Cancel& cancel) {
    const std::string_view last_line = text::rpartition(command.opening, "include").after;
    Step step{.kind = "precompile",
              .label = std::string(text::strip(text::partition(last_line, "\n").before)),
              .why = why};
    PrivateRun run(command, command.context().temporary_directory(), {});
    run.make_header();
    if (command.replaces_opening()) {
        run.use_driver(drive_checked_header);
    }
    TracedRun traced = run.run(key, snapshot, cancel);
    const auto give_up = [&] {
        const std::scoped_lock lock(lock_);
        hopeless_.insert(key.digest);
        return std::nullopt;
    };
    if (traced.doubt) {
        // What has failed may lack a header that the script has yet to write.
        return traced.process.status == 0 ? give_up() : std::nullopt;
    }
    Result& result = traced.result;
    const std::string private_file = result.outputs.front().file;
    step.not_kept = results_->keep(key.digest, result, ResultCache::Reach::both, snapshot,
                                   ResultCache::Scope::this_machine);
    step.seconds = os::monotonic_seconds() - step.start;
    progress_->add_quietly(std::move(step));
    return result.outputs.front().file == private_file ? give_up()
                                                       : std::optional(std::move(result));
}

}  // namespace pyext::exec
