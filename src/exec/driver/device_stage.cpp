#include "exec/driver/device_stage.hpp"

#include <algorithm>

#include "exec/trace/observation.hpp"
#include "os/file_search.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {

DeviceStage::DeviceStage(const DriverJob& job, const toolchain::NvccPlan& plan,
                         const toolchain::NvccStep& step, std::string program)
    : job_(job), plan_(plan), step_(step), program_(std::move(program)), folders_(job.command) {
    for (const std::string& file : step.outputs) {
        const auto reads_it = [&](const toolchain::NvccStep& other) {
            return text::is_among(file, other.inputs);
        };
        // The host's source includes the stubs of one architecture, without a word to say so.
        if (file == step.value_of("-o") || file == step.value_of("--stub_file_name") ||
            std::ranges::any_of(plan.steps, reads_it)) {
            needed_.push_back(file);
        }
    }
}

/// An intermediate file's name depends on the other architectures, so only its suffix counts.
std::string DeviceStage::key(const PrefixMap& prefixes) const {
    Strings fields = {"nvcc stage 1", PYEXT_VERSION, prefixes.hide(program_),
                      prefixes.hide(job_.command.context().directory)};
    for (const std::string& word : step_.argv) {
        if (text::is_among(word, step_.inputs)) {
            fields.push_back(word.ends_with(".ii") ? folders_.digest_of_preprocessed(word)
                                                   : store::Blob::of(word).digest);
        } else if (text::is_among(word, step_.outputs)) {
            fields.push_back((text::is_among(word, needed_) ? "+" : "-") + path::extension(word));
        } else {
            fields.push_back(prefixes.hide(word));
        }
    }
    // Device debug information records the names themselves.
    if (job_.command.invocation.has_opaque_output) {
        std::ranges::transform(step_.outputs, std::back_inserter(fields), path::basename);
        std::ranges::transform(step_.inputs, std::back_inserter(fields), path::basename);
    }
    for (const auto& [name, value] : plan_.variables) {
        if (!is_incidental_variable(name)) {
            fields.push_back(name + "=" + prefixes.hide(value));
        }
    }
    return store::digest_of_fields(fields);
}

bool DeviceStage::restore(const Result& result) const {
    return std::ranges::equal(result.outputs, needed_, &store::Blob::publish);
}

void DeviceStage::make_outputs_portable() const {
    if (const std::string stub = step_.value_of("--stub_file_name"); os::is_file(stub)) {
        os::write_file(stub, text::replace(folders_.map_directives(os::read_file(stub), "# "), stub,
                                           path::join(intermediate_folder_alias, "stub.c")));
    }
    // Code for link-time optimisation holds the same names, where they cannot be changed.
    const std::string output = step_.value_of("-o");
    if (output.ends_with(".ptx") && text::is_among("-generate-line-info", step_.argv) &&
        step_.value_of("-olto").empty()) {
        os::write_file(output, folders_.map_directives(os::read_file(output), "\t.file"));
    }
}

DeviceStage::Outcome DeviceStage::run(Cancel& cancel) const {
    FileLog trace(job_.command.context().directory, "");
    if (job_.is_speculative) {
        trace.forbid_scripts();
    }
    Outcome outcome{job_.run(job_.launch(step_.argv, plan_.variables), trace, cancel)};
    outcome.process.errors =
        text::replace(outcome.process.errors, job_.folder, intermediate_folder_alias);
    if (outcome.process.status != 0) {
        return outcome;
    }
    make_outputs_portable();
    InputSnapshot now = job_.snapshot.renewed();
    FileAccesses accesses(trace, [&](const std::string& file) { return now.kind_of(file); });
    for (const auto& [name, use] : accesses.uses) {
        if (use.operation == preload::Operation::read && name.starts_with(job_.folder + "/") &&
            !text::is_among(name, step_.inputs)) {
            outcome.doubt = {Reason::untraced, path::basename(name)};
        }
    }
    accesses.forget({job_.folder, job_.tracer});
    Observation seen = observe(accesses, job_.command, {}, now);
    outcome.doubt = seen.doubt ? seen.doubt : outcome.doubt;
    outcome.dependencies = std::move(seen.dependencies);
    // Debug information, and code for link-time optimisation alone, cannot be searched for names.
    const bool hides_names =
        job_.command.invocation.has_opaque_output || step_.value_of("-o").ends_with(".ltoir");
    if (hides_names || std::ranges::any_of(needed_, [&](const std::string& file) {
            return os::is_file(file) && folders_.are_mentioned_in(file);
        })) {
        outcome.dependencies.push_back(now.inspect(DependencyKind::place));
    }
    return outcome;
}

DeviceStage::Outcome DeviceStage::perform(ResultCache& results, Cancel& cancel) const {
    InputSnapshot snapshot = job_.snapshot.renewed();
    const std::string name = results.outlasts_the_build() ? key(snapshot.prefixes()) : "";
    if (auto found = name.empty() ? std::nullopt : results.find(name, snapshot).result;
        found && restore(*found)) {
        return {.process = {.output = found->output_text, .errors = found->error_text},
                .dependencies = std::move(found->dependencies),
                .is_reused = true};
    }
    Outcome outcome = run(cancel);
    const auto can_be_kept = [&](const std::string& file) {
        return os::is_file(file) && !os::file_mentions(file, {job_.folder});
    };
    if (!name.empty() && outcome.process.status == 0 && !outcome.doubt &&
        std::ranges::all_of(needed_, can_be_kept)) {
        Result result{.dependencies = outcome.dependencies,
                      .output_text = outcome.process.output,
                      .error_text = outcome.process.errors};
        std::ranges::transform(needed_, std::back_inserter(result.outputs), &store::Blob::of);
        results.keep(name, result, ResultCache::Reach::later_builds, snapshot);
    }
    return outcome;
}

}  // namespace pyext::exec
