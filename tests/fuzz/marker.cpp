// Input: an environment marker.

#include "standards/marker.hpp"

#include "fuzz/checks.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::fuzz;
    using namespace pyext::standards;
    MarkerEnvironment environment;
    for (const std::string_view variable : environment_variables()) {
        environment.emplace(variable, "3.11");
    }

    const std::string_view input = as_text(data, size);
    bool holds = false;
    if (accepts([&] { holds = Marker::parse(input).evaluate(environment); })) {
        require(Marker::parse(Marker::parse(input).str()).evaluate(environment) == holds);
    }
    return 0;
}
