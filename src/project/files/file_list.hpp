#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"
#include "project/files/wildcard.hpp"

/// The list of a project's source files: what may be in it, its order, and its stored form.
namespace pyext::project {

enum class EggInfoPaths : std::uint8_t { keep, drop };

/// Whether setuptools would list this name. One that is no text is refused with a warning.
[[nodiscard]] bool is_listable_name(const std::string& path, EggInfoPaths egg_info);
/// Keeps the paths that have such a name and exist.
[[nodiscard]] Strings listable_paths(Strings paths, EggInfoPaths egg_info);

/// By folder and then by name, so that a folder's files come before its subfolders'.
[[nodiscard]] Strings sort_file_list(const Strings& paths);

/// The paths in a SOURCES.txt or MANIFEST, without comments and blank lines.
[[nodiscard]] Strings read_file_list(const std::string& file);

/// The folders that never reach an sdist, whatever MANIFEST.in says.
class StandardPruning {
public:
    /// Those of version control at any depth, and the `top_folders`, which are patterns.
    explicit StandardPruning(const Strings& top_folders);

    /// For a file, or for a folder with a final slash.
    [[nodiscard]] bool drops(std::string_view path) const;

private:
    std::vector<Wildcard> top_folders_;
};

/// A SOURCES.txt may hold names that nothing else knows, from an sdist or from version control, so
/// setuptools carries it over for ever. One made from the project's own rules must not be carried
/// over, and is told apart by a checksum in the microseconds of its time: a marker file would ship.
/// Any copy, edit or coarse file system loses the mark, which errs on the side of keeping names.
void mark_as_derived(const std::string& sources_file);
/// Writes and marks it in one step, which no kill can split.
void publish_derived_list(const std::string& sources_file, std::string_view list);
[[nodiscard]] bool is_marked_as_derived(const std::string& sources_file);

}  // namespace pyext::project
