// Input: a PKG-INFO, an entry_points.txt, a licence expression, or the value of any field.

#include "fuzz/checks.hpp"
#include "standards/core_metadata.hpp"
#include "standards/entry_points.hpp"
#include "standards/license_expression.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::fuzz;
    using namespace pyext::standards;
    const std::string input(as_text(data, size));
    parse_core_metadata(input);
    accepts([&] { return render_entry_points(parse_entry_points(input, Malformed::reject)); });
    accepts([&] { return canonical_license_expression(input); });

    if (!pyext::text::is_utf8(input)) {
        require(!accepts([&] { return render_core_metadata({.fields = {{"author", {input}}}}); }));
        return 0;
    }
    // Whatever the earlier fields hold, they add no field and leave the last one alone.
    const MetadataFields given = {{"description", {input}},
                                  {"author", {input}},
                                  {"license", {input}},
                                  {"python_requires", {"last"}}};
    const MetadataFields read = parse_core_metadata(render_core_metadata({.fields = given}));
    require(read.at("python_requires") == given.at("python_requires"));
    for (const auto& [attribute, values] : read) {
        require(given.contains(attribute) && values.size() == 1);
    }
    return 0;
}
