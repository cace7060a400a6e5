#include "archive/wheel_writer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/names.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::archive {
namespace {

std::string record_name_for(const std::string& path) {
    constexpr std::size_t fewest_parts = 5;
    const std::string name = path::basename(path);
    const Strings parts = text::split(name, "-");
    if (!name.ends_with(".whl") || parts.size() < fewest_parts || text::is_among("", parts) ||
        std::ranges::any_of(name, text::is_space)) {
        throw Error(ErrorKind::file, text::quoted(name) + " is not a valid name for a wheel");
    }
    return fmt::format("{}-{}.dist-info/RECORD", parts[0], parts[1]);
}

/// Sorts as a walk of sorted folders does: a file is marked lower than any folder beside it, and
/// the end of a folder's name lower than any character.
std::string wheel_order_key(std::string_view name) {
    const auto [folder, file, is_nested] = text::rpartition(name, "/");
    std::string key = folder.ends_with(".dist-info") ? "1" : "0";
    if (is_nested) {
        key.append("\2").append(text::replace(folder, "/", "\1\2")).append("\1");
    }
    return key.append("\1").append(is_nested ? file : name);
}

std::string csv_field(const std::string& value) {
    if (value.find_first_of(",\"\r\n") == std::string::npos) {
        return value;
    }
    return '"' + text::replace(value, "\"", "\"\"") + '"';
}

}  // namespace

std::vector<ZipMember> in_wheel_order(std::vector<ZipMember> members) {
    std::vector<std::pair<std::string, std::size_t>> keys;
    keys.reserve(members.size());
    for (const ZipMember& member : members) {
        keys.emplace_back(wheel_order_key(member.name), keys.size());
    }
    std::ranges::sort(keys);
    std::vector<ZipMember> sorted;
    sorted.reserve(members.size());
    for (const auto& [key, index] : keys) {
        sorted.push_back(std::move(members[index]));
    }
    return sorted;
}

void write_wheel(const std::string& path, std::vector<ZipMember> members,
                 const ZipOptions& options) {
    const std::string record = record_name_for(os::name_as_text(path));
    for (ZipMember& member : members) {
        member.name = os::name_as_text(member.name);
    }
    std::erase_if(members, [&](const ZipMember& member) { return member.name == record; });
    members = in_wheel_order(std::move(members));
    const auto render = [&](const std::vector<MemberSummary>& summaries) {
        std::string rows;
        for (std::size_t index = 0; index < members.size(); ++index) {
            const MemberSummary& summary = summaries.at(index);
            rows += fmt::format("{},sha256={},{}\n", csv_field(members[index].name),
                                os::to_base64url(summary.digest), summary.size);
        }
        return rows + csv_field(record) + ",,\n";
    };
    write_zip(path, members, options, ZipIndex{record, render});
}

}  // namespace pyext::archive
