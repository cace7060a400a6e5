#include "driver/preload.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "takeover/protocol.hpp"

namespace pyext::driver {
namespace {

constexpr const char* preload_variable = "LD_PRELOAD";

void link_once(const std::string& target, const std::string& link) {
    if (!os::is_file(target) || (::symlink(target.c_str(), link.c_str()) != 0 && errno != EEXIST)) {
        throw Error::system("cannot link to", target);
    }
}

/// The loader splits its variable at spaces and colons, so such a path needs a link. That stays,
/// since a program may outlive pyext and still have the variable.
std::string loadable_path(const std::string& library) {
    if (library.find_first_of(" :$") == std::string::npos) {
        return library;
    }
    const std::string folder =
        fmt::format("/tmp/pyext-{}-{}", ::geteuid(), store::digest_of_fields({library}));
    ::mkdir(folder.c_str(), S_IRWXU);
    struct stat found{};
    if (::lstat(folder.c_str(), &found) != 0 || found.st_uid != ::geteuid() ||
        found.st_mode != (S_IFDIR | S_IRWXU)) {
        throw Error(ErrorKind::file, text::quoted(folder) + " is not this user's own folder");
    }
    std::string link = path::join(folder, path::basename(library));
    link_once(library, link);
    return link;
}

}  // namespace

void add_preload(os::Environment& variables, const std::string& package, std::string_view library,
                 const std::string& folder, const std::string& executable) {
    link_once(executable, path::join(folder, takeover::executable_name));
    const std::string file = loadable_path(path::join(package, library));
    std::string& preloads = variables[preload_variable];
    if (!text::contains(preloads, file)) {
        preloads += (preloads.empty() ? "" : ":") + file;
    }
}

bool remove_preload(std::string_view library) {
    Strings preloads =
        text::split(text::replace(os::get_variable(preload_variable).value_or(""), ":", " "));
    if (std::erase_if(preloads,
                      [&](const auto& file) { return path::basename(file) == library; }) == 0) {
        return false;
    }
    os::set_variable(preload_variable, text::join(preloads, ":"));
    if (preloads.empty()) {
        ::unsetenv(preload_variable);
    }
    return true;
}

}  // namespace pyext::driver
