// Input: a requirement, or a requires.txt.

#include "standards/requirement.hpp"

#include "fuzz/checks.hpp"
#include "standards/dependencies.hpp"
#include "standards/repair.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::fuzz;
    using namespace pyext::standards;
    const std::string_view input = as_text(data, size);
    std::string repaired;
    if (accepts([&] { repaired = repair_requirement(input); })) {
        const std::string normal = Requirement::parse(repaired).str();
        require(normal.find_first_of("\r\n") == std::string::npos);
    }
    accepts([&] { return requires_txt_as_requires_dist(input); });
    return 0;
}
