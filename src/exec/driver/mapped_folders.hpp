#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "exec/command/parsed_command.hpp"
#include "exec/command/prefix_map.hpp"

namespace pyext::exec {

/// What compiled code calls the folder of nvcc's intermediate files.
inline constexpr std::string_view intermediate_folder_alias = "/nvcc";

/// nvcc has no prefix maps. These apply the command's to what its stages take and make.
class MappedFolders {
public:
    explicit MappedFolders(const ParsedCommand& command);

    /// What compiled code is to call the file at `path`.
    [[nodiscard]] std::string map(const std::string& path) const;
    /// Maps the quoted path on each line of `code` that begins with `directive`.
    [[nodiscard]] std::string map_directives(std::string_view code,
                                             std::string_view directive) const;
    /// The digest of a preprocessed source, whichever of these folders its line markers name.
    [[nodiscard]] std::string digest_of_preprocessed(const std::string& file) const;
    /// Whether a file holds the name of one, as text or as PTX spells a string.
    [[nodiscard]] bool are_mentioned_in(const std::string& file) const;

private:
    PrefixMap prefixes_;
    std::vector<PrefixMap::Root> roots_;
};

}  // namespace pyext::exec
