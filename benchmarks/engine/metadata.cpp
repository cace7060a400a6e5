// The parsers and writers of metadata. The argument is the number of requirements.

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "project/config/ini.hpp"
#include "project/pyproject/pyproject.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "project/setup_cfg/setup_cfg.hpp"
#include "standards/core_metadata.hpp"
#include "standards/license_expression.hpp"

namespace pyext {
namespace {

constexpr std::string_view typical_requirement =
    "Some_Project[fast] >=1.2.3, !=1.4.*, <2 ; python_version < '3.12' and os_name != 'nt'";

std::string repeated_lines(const std::string& line, const benchmark::State& state) {
    return text::join(Strings(static_cast<std::size_t>(state.range(0)), line), "\n");
}

void parse_version(benchmark::State& state) {
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(standards::Version::parse("1.26.4rc1.post2+cpu.1").str());
    }
}

void parse_requirement(benchmark::State& state) {
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(standards::Requirement::parse(typical_requirement).str());
    }
}

void parse_license_expression(benchmark::State& state) {
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(standards::canonical_license_expression("mit or apache-2.0"));
    }
}

void read_setup_cfg(benchmark::State& state) {
    const std::string source = "[options]\ninstall_requires =\n" +
                               repeated_lines(fmt::format("  {}", typical_requirement), state);
    for ([[maybe_unused]] auto round : state) {
        const project::IniOption option =
            project::parse_ini(source, "setup.cfg").at(0).options.at(0);
        project::ConfigContext context;
        benchmark::DoNotOptimize(project::convert_cfg_option(
            {"setup.cfg", "options", option.key, option.value}, context));
    }
}

void read_pyproject(benchmark::State& state) {
    const std::string source =
        fmt::format("[project]\nname = 'n'\nversion = '1'\ndependencies = [{}]",
                    repeated_lines(fmt::format("\"{}\",", typical_requirement), state));
    for ([[maybe_unused]] auto round : state) {
        const project::ConfigValue document = project::parse_toml(source, "pyproject.toml");
        project::ConfigContext context;
        project::validate_pyproject(document, "pyproject.toml", context);
        benchmark::DoNotOptimize(project::project_attributes(document["project"], {}, context));
    }
}

void write_core_metadata(benchmark::State& state) {
    const std::vector requirements(static_cast<std::size_t>(state.range(0)),
                                   standards::Requirement::parse(typical_requirement));
    const standards::CoreMetadata metadata{.fields = {{"name", {"n"}}, {"version", {"1"}}},
                                           .dependencies = {.extras = {{"all", requirements}}}};
    for ([[maybe_unused]] auto round : state) {
        benchmark::DoNotOptimize(standards::render_core_metadata(metadata));
    }
}

BENCHMARK(parse_version);
BENCHMARK(parse_requirement);
BENCHMARK(parse_license_expression);
BENCHMARK(read_setup_cfg)->Arg(10)->Arg(1000);
BENCHMARK(read_pyproject)->Arg(10)->Arg(1000);
BENCHMARK(write_core_metadata)->Arg(10)->Arg(1000);

}  // namespace
}  // namespace pyext
