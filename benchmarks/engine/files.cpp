#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "commands/copy_file.hpp"
#include "project/files/file_selection.hpp"
#include "project/files/glob.hpp"
#include "support/scratch.hpp"

namespace pyext {
namespace {

/// As in a large project: twenty files to a folder, half of them modules.
Strings sample_file_names(std::int64_t count) {
    Strings names;
    for (std::int64_t index = 0; index < count; ++index) {
        names.push_back(fmt::format("pkg/part{}/folder{}/file{}.{}", index / 400, index / 20, index,
                                    index % 2 == 0 ? "py" : "txt"));
    }
    return names;
}

struct SampleTree {
    testing::Scratch scratch;
    Strings names;

    explicit SampleTree(std::int64_t count) : names(sample_file_names(count)) {
        for (const std::string& name : names) {
            scratch.write(name, name);
        }
    }
};

void manifest_rules(benchmark::State& state) {
    const SampleTree tree(state.range(0));
    const auto parsed = project::parse_manifest_template(
        "graft pkg\nrecursive-include pkg *.txt\nglobal-exclude *.py[co] file1*\nprune pkg/part1",
        "");
    while (state.KeepRunningBatch(state.range(0))) {
        benchmark::DoNotOptimize(project::select_files({}, parsed.rules, {}));
    }
}
BENCHMARK(manifest_rules)->Arg(1'000)->Arg(10'000);

void recursive_glob(benchmark::State& state) {
    const SampleTree tree(state.range(0));
    while (state.KeepRunningBatch(state.range(0))) {
        benchmark::DoNotOptimize(project::glob("pkg/**/*.txt", {.recursive = true}));
    }
}
BENCHMARK(recursive_glob)->Arg(1'000)->Arg(10'000);

void file_list_order(benchmark::State& state) {
    const Strings names = sample_file_names(state.range(0));
    while (state.KeepRunningBatch(state.range(0))) {
        benchmark::DoNotOptimize(project::sort_file_list(names));
    }
}
BENCHMARK(file_list_order)->Arg(10'000)->Arg(100'000);

void bulk_copy(benchmark::State& state) {
    const SampleTree tree(state.range(0));
    std::vector<commands::Copy> copies;
    for (const std::string& name : tree.names) {
        copies.push_back({name, "build/" + name});
    }
    while (state.KeepRunningBatch(state.range(0))) {
        commands::copy_files(copies, {});
        state.PauseTiming();
        os::remove_tree("build");
        state.ResumeTiming();
    }
}
BENCHMARK(bulk_copy)->Arg(2'000)->UseRealTime();

}  // namespace
}  // namespace pyext
