#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/text.hpp"

/// What programs are for, by name. A name can lie, but what the program then does is seen anyway.
namespace pyext::audit {

enum class Purpose : std::uint8_t {
    unknown,
    compiler,
    tool,     ///< Of builds.
    utility,  ///< Such as cp and grep.
    wrapper,  ///< A shell, an interpreter or the like, which runs what it is told to.
    installer,
    network,
    privileged,
};

/// `program` is a base name. `argv` may refine it, as in `git clone` and `python -m pip`.
[[nodiscard]] Purpose purpose_of(const std::string& program, const Strings& argv);

/// The commands in the text of `sh -c TEXT`, roughly; none if `argv` is anything else.
[[nodiscard]] std::vector<Strings> commands_in_shell(const Strings& argv);

}  // namespace pyext::audit
