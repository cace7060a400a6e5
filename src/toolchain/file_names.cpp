#include "toolchain/file_names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::toolchain {
namespace {

[[noreturn]] void refuse_source_type(std::string_view source, const ObjectSuffixes& suffixes) {
    Strings known;
    for (const auto& entry : suffixes) {
        known.push_back(entry.first);
    }
    const std::string hint = path::extension(source) == ".pyx"
                                 ? "translate it with Cython's cythonize() first"
                                 : fmt::format("the compiler takes {}", text::join(known, " "));
    throw Error(ErrorKind::unknown_file_type,
                fmt::format("cannot compile {}: unknown file type", text::quoted(source)))
        .with_hint(hint);
}

}  // namespace

std::string with_suffix(std::string_view path, std::string_view suffix) {
    return path::without_extension(path).append(suffix);
}

std::string object_path(std::string_view source, std::string_view output_dir,
                        const ObjectSuffixes& suffixes, SourceFolders folders) {
    Strings parts = text::split(source, "/");
    std::erase_if(parts, [](const std::string& part) { return part.empty() || part == "."; });
    const auto suffix =
        parts.empty() ? suffixes.end() : suffixes.find(path::extension(parts.back()));
    if (suffix == suffixes.end()) {
        refuse_source_type(source, suffixes);
    }
    parts.back() = with_suffix(parts.back(), suffix->second);
    return path::join(output_dir,
                      folders == SourceFolders::strip ? parts.back() : text::join(parts, "/"));
}

std::optional<std::string> Languages::detect(const Strings& sources) const {
    auto best = by_precedence.end();
    for (const std::string& source : sources) {
        if (const auto language = of_suffix.find(path::extension(source));
            language != of_suffix.end()) {
            best = std::find(by_precedence.begin(), best, language->second);
        }
    }
    return best == by_precedence.end() ? std::nullopt : std::optional(*best);
}

std::optional<std::string> find_in_folders(const Strings& folders, const Strings& names) {
    for (const std::string& folder : folders) {
        for (const std::string& name : names) {
            std::string candidate = path::join(folder, name);
            if (os::exists(candidate)) {
                return candidate;
            }
        }
    }
    return std::nullopt;
}

void require_source(const std::string& source) {
    if (!os::exists(source)) {
        throw Error(ErrorKind::compile,
                    fmt::format("the source file {} does not exist", text::quoted(source)));
    }
}

Strings translated_sources(Strings sources, std::string_view language) {
    const bool is_cxx = language == "c++" || language == "C++";
    for (std::string& source : sources) {
        if (path::extension(source) == ".pyx") {
            source = with_suffix(source, is_cxx ? ".cpp" : ".c");
        }
    }
    return sources;
}

}  // namespace pyext::toolchain
