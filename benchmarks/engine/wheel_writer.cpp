#include "archive/wheel_writer.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <random>

#include "support/scratch.hpp"

namespace pyext::archive {
namespace {

/// Compresses about as well as Python source does.
std::string source_like_text(std::size_t size, std::size_t seed) {
    std::minstd_rand random(seed + 1);
    std::string text;
    while (text.size() < size) {
        text += fmt::format("    value_{} = self.step_{}(index)\n", random() % 200, random() % 50);
    }
    return text;
}

void time_wheel(benchmark::State& state, std::size_t count, std::size_t size, int level) {
    const testing::Scratch scratch;
    std::vector<ZipMember> members;
    for (std::size_t index = 0; index < count; ++index) {
        const std::string name = fmt::format("p/s{}/m{}.py", index / 100, index);
        scratch.write(name, source_like_text(size, index));
        members.push_back({name, name});
    }
    for ([[maybe_unused]] auto round : state) {
        write_wheel("p-1-py3-none-any.whl", members, {.level = level});
    }
    state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(count * size));
    state.SetItemsProcessed(state.iterations() * static_cast<std::int64_t>(count));
}

void wheel_of_modules(benchmark::State& state) {
    time_wheel(state, static_cast<std::size_t>(state.range(0)), 8000, default_level);
}
BENCHMARK(wheel_of_modules)
    ->Arg(5)
    ->Arg(1000)
    ->Arg(10'000)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

void wheel_of_one_large_member(benchmark::State& state) {
    time_wheel(state, 1, 32 * piece_size, static_cast<int>(state.range(0)));
}
BENCHMARK(wheel_of_one_large_member)
    ->ArgName("level")
    ->Arg(0)
    ->Arg(1)
    ->Arg(default_level)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace pyext::archive
