// The library that pyext preloads into make and all below it. It hands a compiler to `pyext launch`
// before that has done anything, however it was named.

#include <sys/auxv.h>

#include <cstdlib>

#include "ipc/variables.hpp"
#include "preload/hooking.hpp"
#include "takeover/hand_over.hpp"

namespace pyext::takeover {
namespace {

[[gnu::constructor]] void on_start(int count, char** argv) {
    const std::span<char*> words(argv, static_cast<std::size_t>(count));
    const char* const folder = std::getenv(ipc::build_variable);
    const auto asks_for_output = [](std::string_view word) { return word == "-c" || word == "-o"; };
    if (folder != nullptr && count > 0 && is_compiler_name(argv[0]) &&
        std::ranges::any_of(words, asks_for_output)) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        const auto* const file = reinterpret_cast<const char*>(::getauxval(AT_EXECFN));
        // The tracer must see this launch, or it takes its log for incomplete.
        hand_over(folder, {"launch", "--intercepted", "--", file}, words, ::execve);
    }
}

}  // namespace
}  // namespace pyext::takeover

// AddressSanitizer otherwise refuses to start a program into which anything is preloaded.
PYEXT_HOOK(const char*, __asan_default_options, ()) { return "verify_asan_link_order=0"; }
