#include "commands/install/egg_link.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/text.hpp"

namespace pyext::commands {
namespace {

/// Takes out `removed` and the folder that the link has led to so far, and adds `added`.
void edit_path_file(const std::string& egg_link, const std::string& removed,
                    const std::string& added) {
    const std::string folder = path::dirname(egg_link);
    // Tools such as colcon install several projects at once.
    const auto lock = os::Descriptor::open(folder, O_RDONLY | O_DIRECTORY);
    ::flock(lock.get(), LOCK_EX);
    const std::string file = path::join(folder, "easy-install.pth");
    const std::string link = os::read_regular_file(egg_link);
    const std::string earlier(text::partition(link, "\n").before);
    std::string content;
    for (const std::string& line : text::split(os::read_regular_file(file), "\n")) {
        content += line.empty() || line == removed || line == earlier ? "" : line + "\n";
    }
    os::publish_file(file, added.empty() ? content : content + added + "\n");
}

}  // namespace

void link_project(const std::string& egg_link, const std::string& egg_path,
                  const std::string& setup_path) {
    if (egg_path.find_first_of("\r\n") != std::string::npos) {
        throw Error(ErrorKind::file, "a .pth file cannot name " + text::quoted(egg_path));
    }
    os::make_directories(path::dirname(egg_link));
    edit_path_file(egg_link, egg_path, egg_path);
    os::publish_file(egg_link, egg_path + "\n" + setup_path);
}

void unlink_project(const std::string& egg_link, const std::string& egg_path) {
    if (os::exists(egg_link)) {
        edit_path_file(egg_link, egg_path, "");
        os::remove_tree(egg_link);
    }
}

}  // namespace pyext::commands
