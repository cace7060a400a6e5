#include "toolchain/swig.hpp"

#include "os/path.hpp"
#include "toolchain/file_names.hpp"

namespace pyext::toolchain {

SwigPlan plan_swig(Strings sources, const SwigOptions& options) {
    const bool writes_cxx = options.cxx || text::is_among("-c++", options.of_command) ||
                            text::is_among("-c++", options.of_extension);
    const Strings flags =
        joined(Strings{"-python"}, options.of_command, options.cxx ? Strings{"-c++"} : Strings{},
               options.of_command.empty() ? options.of_extension : Strings{});
    SwigPlan plan{.sources = std::move(sources), .runs = {}};
    for (std::string& source : plan.sources) {
        if (path::extension(source) == ".i") {
            std::string wrapper = with_suffix(source, writes_cxx ? "_wrap.cpp" : "_wrap.c");
            plan.runs.push_back(joined(flags, Strings{"-o", wrapper, source}));
            source = std::move(wrapper);
        }
    }
    return plan;
}

}  // namespace pyext::toolchain
