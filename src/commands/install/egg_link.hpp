#pragma once

#include <string>

/// How `develop` installs: a file `NAME.egg-link` in the install folder, by which pip knows the
/// project, and a line in the `easy-install.pth` beside it, by which Python finds it.
namespace pyext::commands {

/// `egg_path` is the folder to import from, and `setup_path` leads from there to the script.
void link_project(const std::string& egg_link, const std::string& egg_path,
                  const std::string& setup_path);
void unlink_project(const std::string& egg_link, const std::string& egg_path);

}  // namespace pyext::commands
