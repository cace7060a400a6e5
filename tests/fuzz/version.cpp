// Input: a version, a space, and a set of specifiers.

#include "standards/version.hpp"

#include "fuzz/checks.hpp"
#include "standards/legacy_version.hpp"
#include "standards/names.hpp"
#include "standards/repair.hpp"
#include "standards/specifier.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::fuzz;
    using namespace pyext::standards;
    const auto input = pyext::text::partition(as_text(data, size), " ");
    require_stable_text<Version>(input.before);
    require_stable_text<SpecifierSet>(input.after);
    require(Version::try_parse(best_effort_version(input.before)).has_value());
    require(!legacy_version_key(input.before).empty());
    accepts([&] { require(Version::try_parse(repair_version(as_text(data, size))).has_value()); });
    accepts(
        [&] { return SpecifierSet::parse(repair_specifiers(input.after)).contains(input.before); });
    return 0;
}
