#include "sandbox/policy/variables.hpp"

#include <algorithm>

#include "toolchain/variables.hpp"

namespace pyext::sandbox {
namespace {

// docs/sandbox.md repeats this list.
constexpr std::string_view inherited_names =
    "PATH LANG LANGUAGE LC_* TZ TERM NO_COLOR SOURCE_DATE_EPOCH "
    "LD_LIBRARY_PATH MAX_JOBS CMAKE_BUILD_PARALLEL_LEVEL "
    "PYTHONPATH PYTHONHOME PYTHONNOUSERSITE PYTHONSAFEPATH PYTHONHASHSEED PYTHONUTF8 "
    "PYTHONIOENCODING PYTHONUNBUFFERED PYTHONWARNINGS PYTHONDONTWRITEBYTECODE "
    "PYEXT_JOBS PYEXT_HOST PYEXT_NO_CACHE PYEXT_NO_PCH PYEXT_EXPLAIN PYEXT_PORTABLE_PATHS "
    "PYEXT_CACHE_SIZE PYEXT_JOB_MEMORY PYEXT_COMPRESSION_LEVEL PYEXT_FAST PYEXT_REPAIR "
    "PYEXT_NO_REPAIR";

}  // namespace

os::Environment inherited_variables(const os::Environment& outside, const Strings& allowed) {
    Strings patterns = text::split(inherited_names);
    extend(patterns, text::split(toolchain::variable_names));
    extend(patterns, allowed);
    os::Environment inside = outside;
    std::erase_if(inside, [&](const auto& variable) {
        return std::ranges::none_of(patterns, [&](std::string_view pattern) {
            return pattern.ends_with('*')
                       ? variable.first.starts_with(pattern.substr(0, pattern.size() - 1))
                       : variable.first == pattern;
        });
    });
    return inside;
}

}  // namespace pyext::sandbox
