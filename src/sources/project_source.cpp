#include "sources/project_source.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "archive/unpack.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "os/supervise.hpp"
#include "os/text.hpp"

namespace pyext::sources {

Strings project_file_names() { return {"pyproject.toml", "setup.py", "setup.cfg"}; }

void require_project(const std::string& folder, const std::string& name, ErrorKind kind) {
    const Strings signs = project_file_names();
    if (std::ranges::none_of(
            signs, [&](const auto& sign) { return os::exists(path::join(folder, sign)); })) {
        throw Error(kind,
                    fmt::format("{} has none of {}", text::quoted(name), text::join(signs, ", ")));
    }
}

bool unpack_project(const std::string& sdist, const std::string& work,
                    const std::string& subdirectory) {
    // In a fork, because libarchive's libraries must not get in before the script's.
    return os::succeeds_in_fork([&] {
        os::use_locale_codec();
        require_project(path::join(archive::unpack_sdist(sdist, work), subdirectory),
                        subdirectory.empty() ? sdist : subdirectory, ErrorKind::file);
    });
}

}  // namespace pyext::sources
