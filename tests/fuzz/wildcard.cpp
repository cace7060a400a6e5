#include "project/files/wildcard.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using pyext::project::Wildcard;
    const std::string input(data, data + size);
    const auto [pattern, name, found] = pyext::text::partition(input, "\n");
    const std::string_view folder = name.substr(0, name.rfind('/') + 1);
    try {
        for (const auto syntax :
             {Wildcard::Syntax::shell, Wildcard::Syntax::distutils, Wildcard::Syntax::manifest}) {
            const Wildcard wildcard(pattern, syntax);
            const bool matches = wildcard.matches(name);
            const bool shortcuts_agree =
                matches ? wildcard.may_match_below(folder) : !wildcard.matches_all_below(folder);
            if (!Wildcard(Wildcard::escape(name), syntax).matches(name) ||
                (pyext::path::stays_inside(name) && !shortcuts_agree)) {
                std::abort();
            }
        }
    } catch (const pyext::Error&) {
        return 0;
    }
    return 0;
}
