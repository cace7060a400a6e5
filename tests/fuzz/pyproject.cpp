// Input: a pyproject.toml.

#include "project/pyproject/pyproject.hpp"

#include "fuzz/checks.hpp"
#include "project/pyproject/toml_reader.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::fuzz;
    using namespace pyext::project;
    ConfigValue document;
    if (!accepts([&] { document = parse_toml(as_text(data, size), "pyproject.toml"); })) {
        return 0;
    }
    // The pass that looks for setup_requires applies a document without validating it.
    ConfigContext context{.root = "/absent"};
    const ConfigValue& table = document["project"];
    accepts([&] { validate_pyproject(document, "pyproject.toml", context); });
    accepts([&] {
        return read_dynamic_fields(table, document["tool"]["setuptools"]["dynamic"], context);
    });
    accepts([&] { return project_attributes(table, {"readme", "license", "scripts"}, context); });
    return 0;
}
