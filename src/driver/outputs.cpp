#include "driver/outputs.hpp"

#include <unistd.h>

#include <algorithm>
#include <functional>
#include <ranges>

#include "driver/tree_walk.hpp"
#include "os/clock.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "repair/cython_output.hpp"
#include "repair/source_edits.hpp"

namespace pyext::driver {
namespace {

/// For what has no time of its own to go by.
constexpr std::int64_t of_a_link = 0;
constexpr std::int64_t of_a_folder = -1;

std::map<std::string, std::int64_t> times_below(const std::string& folder) {
    std::map<std::string, std::int64_t> times;
    all_below(folder, [&](const std::string& place, const os::DirectoryEntry& entry) {
        if (entry.is_symlink) {
            times[place] = of_a_link;
        } else if (entry.type == os::FileType::regular) {
            times[place] = os::status(place).changed_ns;
        } else if (entry.type == os::FileType::directory && entry.name != ".git") {
            times[place] = of_a_folder;
        }
        return true;
    });
    return times;
}

/// Makes each path into the copy below `top` lead to the user's files.
std::string without_top(const std::string& bytes, const std::string& top) {
    if (bytes.find('\0') == std::string::npos) {
        return text::replace(bytes, top, "");
    }
    // In compiled code a string must keep its length, and slashes in a row count as one.
    const bool is_code = bytes.starts_with("\177ELF") || bytes.starts_with("!<arch>");
    return is_code ? text::replace(bytes, top, std::string(top.size(), '/')) : bytes;
}

void copy_back(const std::string& place, const std::string& top) {
    const std::string real = place.substr(top.size());
    os::make_directories(path::dirname(real));
    if (const auto target = os::read_link(place)) {
        ::unlink(real.c_str());
        if (::symlink(without_top(*target, top).c_str(), real.c_str()) != 0) {
            throw Error::system("cannot create", real);
        }
    } else if (os::is_directory(place)) {
        os::make_directories(real);
    } else {
        os::PendingFile pending(real, os::status(place).mode);
        pending.file().write_all(without_top(os::read_file(place), top));
        pending.commit();
    }
}

}  // namespace

Outputs::Outputs(commands::Mirror mirror, bool is_for_the_tree)
    : mirror_(std::move(mirror)),
      is_for_the_tree_(is_for_the_tree),
      copied_ns_(os::exact_clock_ns()),
      before_(times_below(mirror_.top)) {}

void Outputs::bring_back(const ipc::Entries& journal) const {
    const Strings named = journal.all(ipc::Topic::outputs);
    const bool wants_only_named = journal.has(ipc::Topic::only_outputs);
    const bool wants_edits = is_for_the_tree_ && !wants_only_named;
    const auto after = times_below(mirror_.top);

    for (const auto& [place, time] : std::views::reverse(before_)) {
        const std::string real = place.substr(mirror_.top.size());
        const auto now = after.find(place);
        const bool is_gone =
            now == after.end() || (time == of_a_folder) != (now->second == of_a_folder);
        // The failed attempt may have put a link in the place of a folder on the way.
        if (wants_edits && is_gone && real != mirror_.root && mirror_.is_inside(real) &&
            path::real(path::dirname(real)) == path::dirname(real) &&
            (time <= of_a_link || os::status(real).changed_ns <= copied_ns_)) {
            // A folder stays if anything is left in it.
            static_cast<void>(time == of_a_folder ? ::rmdir(real.c_str()) : ::unlink(real.c_str()));
        }
    }
    for (const auto& [place, time] : after) {
        if (const auto before = before_.find(place);
            before != before_.end() && before->second == time) {
            continue;
        }
        const std::string real = place.substr(mirror_.top.size());
        const bool is_named =
            std::ranges::any_of(named, std::bind_front(&path::is_within, std::string_view(place)));
        const bool is_outside = !mirror_.is_inside(real);
        const bool is_free = !os::exists(real) && !os::is_symlink(real);
        const bool may_replace = !is_free && (wants_edits || is_outside) &&
                                 os::status(real).changed_ns <= copied_ns_ &&
                                 !(repair::is_c_file(place) && repair::cython_version_of(place)) &&
                                 !repair::is_edited(place);
        if (is_named || (!text::contains(place, "/__pycache__") &&
                         (may_replace || (is_free && (!wants_only_named || is_outside))))) {
            copy_back(place, mirror_.top);
        }
    }
}

}  // namespace pyext::driver
