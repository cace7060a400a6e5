#include "project/options/command_line.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "os/error.hpp"
#include "project/options/option_help.hpp"
#include "project/python2.hpp"
#include "project/setup_cfg/aliases.hpp"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer fixes the name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::project;
    const std::string text(data, data + size);
    if (split_alias("fuzz", quote_word(text)) != pyext::Strings{text}) {
        std::abort();
    }
    static_cast<void>(split_list(text));
    static_cast<void>(wrap_text(text, size % 40));
    static_cast<void>(python2_syntax(text));
    try {
        const OptionTable table{leading_options(), {}, {}};
        static_cast<void>(parse_options(table, split_alias("fuzz", text)));
    } catch (const pyext::Error&) {
        return 0;
    }
    return 0;
}
