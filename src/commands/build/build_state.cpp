#include "commands/build/build_state.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

#include "commands/build/freshness.hpp"
#include "commands/build/state_place.hpp"
#include "commands/wheel/staging.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::commands {
namespace {

/// Enough for as many names as one walk may find.
constexpr std::uint64_t largest_state = std::uint64_t{256} << 20U;

}  // namespace

BuildState::BuildState(std::string folder, std::string base)
    : folder_(std::move(folder)), base_(std::move(base)) {
    if (!base_.empty()) {
        move_state_out_of(base_);
        load();
    }
    has_earlier_records_ = !records_.empty();
}

std::string BuildState::file() const {
    return state_file_for(base_, text::replace(path::relative(folder_, base_), "/", "%"));
}

void BuildState::load() {
    const std::string place = file();
    const os::FileStatus found = os::status(place);
    if (found.type == os::FileType::missing) {
        return;
    }
    // Another build may have had its turn in this tree since this one started.
    note_other_build(std::min(found.modified_ns, found.changed_ns));
    const bool can_read = found.type == os::FileType::regular && found.size <= largest_state;
    StoredState stored = decode_state(can_read ? os::read_file_if_present(place).value_or("") : "");
    records_ = std::move(stored.files);
    if (!stored.is_whole) {
        recover();
    }
}

void BuildState::recover() {
    log::warning(fmt::format(
        "pyext's list of the files in {} is damaged or from another version, so what earlier "
        "builds left there is built again",
        text::quoted(path::relative(folder_))));
    for (const archive::ZipMember& found : staged_members(folder_)) {
        if (!records_.contains(found.name)) {
            withdraw(records_.try_emplace(found.name).first);
        }
    }
    if (os::is_directory(file())) {
        os::remove_tree(file());
    }
    save();
}

void BuildState::save() {
    if (base_.empty() || (records_.empty() && !os::exists(file()))) {
        return;
    }
    os::make_directories(base_);
    os::publish_file(file(), encode_state(records_));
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
        BuiltFile& record = records_[name];
        record = {.owner = owner, .claimed = true};
        if (can_append_) {
            additions += encode_record(name, record);
        }
    }
    // The script may have removed the whole build folder since the last write.
    if (const std::string place = can_append_ ? file() : ""; os::is_file(place)) {
        os::Descriptor::open(place, O_WRONLY | O_APPEND).write_all(additions);
    } else {
        save();
    }
}

void BuildState::make_room_for(const std::string& name) {
    for (std::string parent = path::dirname(name); !parent.empty();
         parent = path::dirname(parent)) {
        if (const auto above = records_.find(parent);
            above != records_.end() && !above->second.claimed) {
            withdraw(above);
        }
    }
    const std::string inside = name + "/";
    auto entry = records_.lower_bound(inside);
    while (entry != records_.end() && entry->first.starts_with(inside)) {
        entry = entry->second.claimed ? std::next(entry) : withdraw(entry);
    }
}

BuiltFiles::iterator BuildState::withdraw(BuiltFiles::iterator entry) {
    const BuiltFile& record = entry->second;
    const std::string file = path::join(folder_, entry->first);
    const os::FileStatus found = os::status(file);
    const bool as_left = record.size < 0 || (std::cmp_equal(found.size, record.size) &&
                                             found.modified_ns == record.modified_ns);
    if (found.type == os::FileType::regular && as_left && is_from_earlier_run(found) &&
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
    std::vector<BuiltFiles::iterator> unsettled;
    for (auto entry = records_.begin(); entry != records_.end();) {
        const BuiltFile& record = entry->second;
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
