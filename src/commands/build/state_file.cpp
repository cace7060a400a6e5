#include "commands/build/state_file.hpp"

#include <fmt/core.h>

#include <optional>

#include "os/checksum.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::commands {
namespace {

constexpr std::string_view first_state_heading = "pyext build state 1";
constexpr std::string_view second_state_heading = "pyext build state 2 ";
constexpr std::string_view state_heading = "pyext build state 3 ";
constexpr std::string_view record_end("\0", 1);

std::string_view take_state_field(std::string_view& rest) {
    const text::Partition parts = text::partition(rest, " ");
    rest = parts.after;
    return parts.before;
}

std::optional<long long> promised_records(std::string_view heading) {
    if (heading.starts_with(state_heading) || heading.starts_with(second_state_heading)) {
        return text::to_integer(heading.substr(state_heading.size()));
    }
    return heading == first_state_heading ? std::optional(0) : std::nullopt;
}

bool decode_record(std::string_view stored, BuiltFiles& files) {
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
    files[std::string(stored)] = {std::string(owner), *size, *modified};
    return true;
}

}  // namespace

std::string encode_record(const std::string& name, const BuiltFile& file) {
    const std::string body =
        fmt::format("{} {} {} {}", file.owner, file.size, file.modified_ns, name);
    return fmt::format("{} {}{}", os::checksum(body), body, record_end);
}

std::string encode_state(const BuiltFiles& files) {
    std::string bytes = fmt::format("{}{}\n", state_heading, files.size());
    for (const auto& [name, file] : files) {
        bytes += encode_record(name, file);
    }
    return bytes;
}

StoredState decode_state(std::string_view bytes) {
    const auto [heading, records, has_heading] = text::partition(bytes, "\n");
    const std::optional<long long> promised = promised_records(heading);
    if (!has_heading || !promised) {
        return {};
    }
    StoredState state{.is_whole = true};
    long long count = 0;
    // An appended record without its end was cut short by a kill, before its file was written.
    for (auto parts = text::partition(records, record_end); parts.found;
         parts = text::partition(parts.after, record_end), ++count) {
        state.is_whole &= decode_record(parts.before, state.files);
    }
    state.is_whole &= count >= *promised;
    return state;
}

}  // namespace pyext::commands
