#include "repair/compat_headers.hpp"

#include <algorithm>

#include "os/path.hpp"
#include "repair/c_api.hpp"
#include "repair/compile_repairs.hpp"
#include "repair/cython_output.hpp"
#include "repair/old_cython.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::repair {

Strings with_compat_headers(Strings argv, const std::vector<Applied>& applied,
                            const std::string& package_folder) {
    const auto source = applied.empty() ? std::nullopt : compiled_source(argv);
    if (!source) {
        return argv;
    }
    const toolchain::Invocation invocation = toolchain::analyse(argv);
    const auto folder = [&](std::string_view name) {
        return path::join(package_folder, "_c_api", name);
    };
    // Last of all, so that a project's own `context.h` is still the one that it gets.
    const auto add_last = [&](std::string_view name) {
        argv.push_back((invocation.is_nvcc ? "-I" : "-idirafter") + folder(name));
    };
    if (restores_c_api(applied)) {
        argv.emplace_back("-DPYEXT_C_API");
        add_last("moved");
    }
    if (has(applied, Id::cython_c) && is_old_cython_output(*source)) {
        argv.push_back("-DPYEXT_OLD_CYTHON=" + cython_version_of(*source).value().substr(0, 1));
    }
    if (has(applied, Id::limited_api)) {
        argv.emplace_back("-DPYEXT_NO_LIMITED_API");
    }
    if (has(applied, Id::glibc_headers)) {
        add_last("glibc");
    }
    Strings first;
    if (std::ranges::any_of(argv,
                            [](const std::string& word) { return word.starts_with("-DPYEXT_"); })) {
        first.push_back("-I" + folder("python"));
    }
    if (has(applied, Id::numpy_api)) {
        first.push_back("-I" + folder("numpy"));
    }
    const auto flag =
        std::ranges::find_if(argv, [](const std::string& word) { return word.starts_with('-'); });
    argv.insert(flag, first.begin(), first.end());
    return argv;
}

}  // namespace pyext::repair
