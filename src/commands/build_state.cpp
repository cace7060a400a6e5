#include "commands/build_state.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "commands/freshness.hpp"
#include "os/checksum.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::commands {
namespace {

constexpr std::string_view state_heading = "pyext build state 1\n";

std::string_view take_state_field(std::string_view& rest) {
    const text::Partition parts = text::partition(rest, " ");
    rest = parts.after;
    return parts.before;
}

}  // namespace

BuildState::BuildState(std::string folder, std::string file)
    : folder_(std::move(folder)), file_(std::move(file)), foreign_since_ns_(run_start_ns()) {
    load();
    has_earlier_records_ = !records_.empty();
}

void BuildState::load() {
    const os::FileStatus found = os::status(file_);
    if (found.type != os::FileType::regular) {
        return;
    }
    // Another build may have had its turn in this tree while this one waited.
    foreign_since_ns_ = std::max(foreign_since_ns_, found.changed_ns + 1);
    const std::string content = found.size > os::max_text_file_size ? "" : os::read_file(file_);
    bool sound = content.starts_with(state_heading);
    if (sound) {
        // What follows the last null byte was cut short by a kill, before its file was written.
        constexpr std::string_view end_mark("\0", 1);
        for (auto parts =
                 text::partition(std::string_view(content).substr(state_heading.size()), end_mark);
             parts.found; parts = text::partition(parts.after, end_mark)) {
            sound &= load_record(parts.before);
        }
    }
    if (!sound) {
        log::warning(fmt::format(
            "{} is damaged or from another version of pyext; if files have left the project since "
            "the last build, delete {}",
            text::quoted(path::relative(file_)), text::quoted(path::relative(folder_))));
    }
}

bool BuildState::load_record(std::string_view stored) {
    const auto checksum = text::to_integer(take_state_field(stored));
    if (checksum != os::checksum(stored)) {
        return false;
    }
    const std::string_view owner = take_state_field(stored);
    const auto size = text::to_integer(take_state_field(stored));
    const auto modified = text::to_integer(take_state_field(stored));
    if (!size || !modified || !path::stays_inside(stored)) {
        return false;
    }
    records_[std::string(stored)] = {std::string(owner), *size, *modified};
    return true;
}

std::string BuildState::encode(const std::string& name, const Record& record) {
    const std::string body =
        fmt::format("{} {} {} {}", record.owner, record.size, record.modified_ns, name);
    return fmt::format("{} {}{}", os::checksum(body), body, '\0');
}

void BuildState::save() {
    if (file_.empty() || (records_.empty() && !os::exists(file_))) {
        return;
    }
    std::string content(state_heading);
    for (const auto& [name, record] : records_) {
        content += encode(name, record);
    }
    os::make_directories(path::dirname(file_));
    os::publish_file(file_, content);
    can_append_ = true;
}

bool BuildState::is_claimed(const std::string& name) const {
    const auto entry = records_.find(name);
    return entry != records_.end() && entry->second.claimed;
}

void BuildState::claim(const std::string& owner, const Strings& names) {
    std::string additions;
    for (const std::string& name : names) {
        if (has_earlier_records_ && !records_.contains(name)) {
            make_room_for(name);
        }
        Record& record = records_[name];
        record = {.owner = owner, .claimed = true};
        if (can_append_) {
            additions += encode(name, record);
        }
    }
    // The script may have removed the whole build folder since the last write.
    if (can_append_ && os::is_file(file_)) {
        os::Descriptor::open(file_, O_WRONLY | O_APPEND).write_all(additions);
    } else {
        save();
    }
}

void BuildState::make_room_for(const std::string& name) {
    for (std::string parent = path::dirname(name); !parent.empty();
         parent = path::dirname(parent)) {
        if (const auto file = records_.find(parent);
            file != records_.end() && !file->second.claimed) {
            withdraw(file);
        }
    }
    const std::string inside = name + "/";
    auto entry = records_.lower_bound(inside);
    while (entry != records_.end() && entry->first.starts_with(inside)) {
        entry = entry->second.claimed ? std::next(entry) : withdraw(entry);
    }
}

BuildState::Records::iterator BuildState::withdraw(Records::iterator entry) {
    const Record& record = entry->second;
    const std::string file = path::join(folder_, entry->first);
    const os::FileStatus found = os::status(file);
    const bool as_left = record.size < 0 || (std::cmp_equal(found.size, record.size) &&
                                             found.modified_ns == record.modified_ns);
    if (found.type == os::FileType::regular && as_left && found.changed_ns < foreign_since_ns_ &&
        path::is_within(path::real(path::dirname(file)), path::real(folder_))) {
        log::debug(fmt::format("removing {}, left by an earlier build", text::quoted(file)));
        os::remove_tree(file);
        // An empty folder would be installed, and would import as a namespace package.
        std::string parent = path::dirname(file);
        while (parent != folder_ && ::rmdir(parent.c_str()) == 0) {
            parent = path::dirname(parent);
        }
    }
    return records_.erase(entry);
}

void BuildState::settle(std::string_view owner) {
    const std::size_t count_before = records_.size();
    std::vector<Records::iterator> unsettled;
    for (auto entry = records_.begin(); entry != records_.end();) {
        const Record& record = entry->second;
        if (record.owner == owner && record.claimed && record.size < 0) {
            unsettled.push_back(entry);
        }
        entry = record.owner == owner && !record.claimed ? withdraw(entry) : std::next(entry);
    }
    constexpr std::size_t files_per_thread = 500;
    os::parallel_for(unsettled.size(), files_per_thread, [&](std::size_t index) {
        auto& [name, record] = *unsettled[index];
        const os::FileStatus found = os::status(path::join(folder_, name));
        record.size = static_cast<std::int64_t>(found.size);
        record.modified_ns = found.modified_ns;
    });
    if (!unsettled.empty() || records_.size() != count_before) {
        save();
    }
}

}  // namespace pyext::commands
