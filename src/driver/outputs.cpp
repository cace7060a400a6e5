#include "driver/outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <functional>

#include "os/clock.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/cython_output.hpp"

namespace pyext::driver {
namespace {

using Visit = std::function<void(const std::string& place, std::int64_t changed_ns)>;

/// Files and links; a link has no time.
void each_file(const std::string& folder, const Visit& visit) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string place = path::join(folder, entry.name);
        if (entry.is_symlink) {
            visit(place, 0);
        } else if (entry.type == os::FileType::regular) {
            visit(place, os::status(place).changed_ns);
        } else if (entry.type == os::FileType::directory && entry.name != ".git") {
            each_file(place, visit);
        }
    }
}

}  // namespace

Outputs::Outputs(commands::Mirror mirror)
    : mirror_(std::move(mirror)), copied_ns_(os::exact_clock_ns()) {
    each_file(mirror_.top,
              [&](const std::string& place, std::int64_t time) { before_[place] = time; });
}

void Outputs::bring_back(const ipc::Entries& journal) const {
    const Strings named = journal.all(ipc::Topic::outputs);
    const bool wants_only_named = journal.has(ipc::Topic::only_outputs);
    const auto original_of = [&](const std::string& place) {
        return path::is_within(place, mirror_.top) ? place.substr(mirror_.top.size()) : place;
    };
    each_file(mirror_.top, [&](const std::string& place, std::int64_t time) {
        const std::string real = original_of(place);
        const auto before = before_.find(place);
        const bool is_new = before == before_.end();
        const bool is_named = std::ranges::any_of(
            named, [&](const std::string& output) { return path::is_within(place, output); });
        const auto is_wanted = [&] {
            return (!wants_only_named || !mirror_.is_inside(real)) &&
                   !text::contains(place, "/__pycache__/") &&
                   os::status(real).changed_ns <= copied_ns_ &&
                   !(os::exists(real) && repair::is_c_file(place) &&
                     repair::cython_version_of(place));
        };
        if ((!is_new && before->second == time) || !(is_named || is_wanted())) {
            return;
        }
        os::make_directories(path::dirname(real));
        if (const auto target = os::read_link(place)) {
            ::unlink(real.c_str());
            if (::symlink(original_of(*target).c_str(), real.c_str()) != 0) {
                throw Error::system("cannot create", real);
            }
            return;
        }
        os::PendingFile pending(real, os::status(place).mode);
        const std::string bytes = os::read_file(place);
        const bool is_text = bytes.find('\0') == std::string::npos;
        pending.file().write_all(is_text ? text::replace(bytes, mirror_.top, "") : bytes);
        pending.commit();
    });
}

}  // namespace pyext::driver
