#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

/// Text that the install and develop commands take apart or put together.
namespace pyext::commands {

/// Respells each `$name` of an install path as `{name}`.
[[nodiscard]] std::string with_braced_variables(std::string_view path);

/// The develop command's options of the same names.
struct DevelopOptions {
    std::string install_dir;
    std::string prefix;
    std::string index_url;
    bool no_deps = false;
    bool user = false;
};

/// The command by which `python`'s pip installs the current folder in editable mode.
[[nodiscard]] Strings develop_command(const std::string& python, const DevelopOptions& options);

}  // namespace pyext::commands
