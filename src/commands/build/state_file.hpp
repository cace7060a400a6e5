#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

/// How a `BuildState` is stored: a heading with the format's version and the number of records that
/// were saved with it, then records that each end in a null byte: `CHECKSUM OWNER SIZE TIME NAME`.
/// More may be appended, and a later one replaces an earlier one of the same name. Version 1 has
/// no number in its heading, and version 2 differs only in its place.
namespace pyext::commands {

struct BuiltFile {
    std::string owner;
    std::int64_t size = -1;  ///< Negative from the claim until it is settled.
    std::int64_t modified_ns = 0;
    bool claimed = false;  ///< By this run. Not stored.
};
using BuiltFiles = std::map<std::string, BuiltFile, std::less<>>;

struct StoredState {
    BuiltFiles files;       ///< From the records that are sound.
    bool is_whole = false;  ///< None is damaged or lost.
};

[[nodiscard]] std::string encode_state(const BuiltFiles& files);
[[nodiscard]] std::string encode_record(const std::string& name, const BuiltFile& file);
[[nodiscard]] StoredState decode_state(std::string_view bytes);

}  // namespace pyext::commands
