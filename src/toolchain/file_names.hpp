#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "toolchain/words.hpp"

// These names end up on command lines, so they are spelt as Python's os.path and pathlib spell
// them, with no other normalisation.
namespace pyext::toolchain {

/// `path` with `suffix` in place of its own.
std::string with_suffix(std::string_view path, std::string_view suffix);

/// A source suffix, and the suffix of what it compiles to.
using ObjectSuffixes = std::map<std::string, std::string, std::less<>>;

enum class SourceFolders : std::uint8_t { keep, strip };

/// Where the object of `source` goes. An absolute source nests under `output_dir`; `..` is kept.
/// Throws an unknown-file error for a suffix that is not in `suffixes`.
std::string object_path(std::string_view source, std::string_view output_dir,
                        const ObjectSuffixes& suffixes,
                        SourceFolders folders = SourceFolders::keep);

/// How the language of a link follows from its sources' suffixes.
struct Languages {
    std::map<std::string, std::string, std::less<>> of_suffix;
    Strings by_precedence;

    std::optional<std::string> detect(const Strings& sources) const;
};

/// The first of `names` that exists in the first of `folders` that has one.
std::optional<std::string> find_in_folders(const Strings& folders, const Strings& names);

/// Throws a compile error that names `source`, if there is no such file.
void require_source(const std::string& source);

/// `sources` with each `.pyx` file replaced by the C or C++ file that Cython would make of it.
Strings translated_sources(Strings sources, std::string_view language);

}  // namespace pyext::toolchain
