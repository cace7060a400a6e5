#include "commands/build/timestamps.hpp"

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"

namespace pyext::commands {

bool is_any_newer(const Strings& sources, const std::string& target, MissingSource missing) {
    const os::FileStatus made = os::status(target);
    const auto is_newer = [&](const std::string& source) {
        const os::FileStatus found = os::status(source);
        if (found.type != os::FileType::missing) {
            return found.modified_ns > made.modified_ns;
        }
        if (missing == MissingSource::error) {
            throw Error::system("cannot find", source, ENOENT);
        }
        return missing == MissingSource::newer;
    };
    return made.type == os::FileType::missing || std::ranges::any_of(sources, is_newer);
}

}  // namespace pyext::commands
