#include "os/parent_process.hpp"

#include <unistd.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::os {

ParentProcess parent_process() try {
    const std::string folder = "/proc/" + std::to_string(::getppid());
    Strings argv = text::split(read_file(folder + "/cmdline"), std::string(1, '\0'));
    argv.pop_back();
    return {std::move(argv), path::real(folder + "/exe"), path::real(folder + "/cwd")};
} catch (const Error&) {
    return {};
}

}  // namespace pyext::os
