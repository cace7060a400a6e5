#include "release/targets.hpp"

#include <fmt/core.h>

#include "release/cross.hpp"

namespace pyext::release {

std::string Target::label() const {
    return fmt::format("Python {} on {}", python.version, architecture().name);
}

Strings Target::suffixes() const {
    return {fmt::format(".cpython-{}-{}-linux-gnu.so", text::replace(python.version, ".", ""),
                        architecture().name),
            ".abi3.so", ".abi3t.so", ".so"};
}

Target prepare_target(const interpreters::TargetPython& wanted, const Toolchain& tools,
                      const Options& options, Conda& conda) {
    Target target{.tools = &tools, .python = provide_python(wanted, tools, conda)};
    if (target.is_cross()) {
        prepare_foreign_python(target, options, conda);
    } else {
        target.headers = headers_of(target.python);
        target.runner = target.python;
    }
    return target;
}

}  // namespace pyext::release
