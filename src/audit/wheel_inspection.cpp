#include "audit/wheel_inspection.hpp"

#include <array>
#include <map>
#include <memory>

#include "archive/libzip.hpp"
#include "audit/distributions.hpp"
#include "audit/words.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::audit {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t longest_start = 65536;
/// ELF, ar, Mach-O in three forms, WebAssembly, and the usual start of a Windows program.
constexpr auto binary_signatures =
    std::to_array({"\177ELF"sv, "!<arch>\n"sv, "\xcf\xfa\xed\xfe"sv, "\xce\xfa\xed\xfe"sv,
                   "\xca\xfe\xba\xbe"sv, "\0asm"sv, "MZ\x90\0"sv});

std::string start_of_member(zip_t* wheel, zip_uint64_t index, std::size_t size) {
    const archive::Libzip& zip = archive::Libzip::get();
    const std::unique_ptr<zip_file_t, decltype(zip.fclose)> file(zip.fopen_index(wheel, index, 0),
                                                                 zip.fclose);
    std::string bytes(size, '\0');
    const zip_int64_t count = file ? zip.fread(file.get(), bytes.data(), size) : -1;
    if (count < 0) {
        throw Error(ErrorKind::file, "a member of the wheel cannot be read");
    }
    bytes.resize(static_cast<std::size_t>(count));
    return bytes;
}

/// The files of a tree that are older than the build, by size.
struct ShippedFiles {
    std::int64_t start_ns;
    std::multimap<std::uint64_t, std::string> by_size{};

    void add(const std::string& folder) {
        for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
            const std::string file = path::join(folder, entry.name);
            if (entry.type == os::FileType::directory && !entry.is_symlink) {
                add(file);
            } else if (const os::FileStatus found = os::status(file);
                       found.type == os::FileType::regular && found.changed_ns <= start_ns) {
                by_size.emplace(found.size, file);
            }
        }
    }

    [[nodiscard]] bool has(std::uint64_t size, const std::string& start) const {
        const auto [first, last] = by_size.equal_range(size);
        return std::any_of(first, last, [&](const auto& entry) {
            return os::read_file(entry.second).starts_with(start);
        });
    }
};

/// Whether the member is installed straight into a folder that `site` searches.
bool is_at_top_of_site(const std::string& name) {
    const std::string folder = path::dirname(name);
    return folder.empty() ||
           (text::contains(folder, ".data/") &&
            is_listed(folder, "*.data/purelib *.data/platlib *-packages *.data/data"));
}

std::string oddity_of_path_file(const std::string& name, const std::string& content) {
    const bool has_code = std::ranges::any_of(text::splitlines(content), [](const auto& line) {
        return line.starts_with("import ") || line.starts_with("import\t");
    });
    if (is_at_top_of_site(name) && (has_code || content.size() == longest_start)) {
        return "startup";
    }
    // Inside a package it is data: torch saves tensors under this suffix.
    return is_at_top_of_site(name) || (has_code && !text::contains(content, "\0"sv)) ? "pth" : "";
}

}  // namespace

void prepare_inspection() { static_cast<void>(archive::Libzip::get()); }

void inspect_wheel(const std::string& wheel, const std::string& tree, std::int64_t start_ns,
                   const Send& send) {
    const archive::Libzip& zip = archive::Libzip::get();
    const std::unique_ptr<zip_t, decltype(zip.discard)> opened(
        zip.open(wheel.c_str(), ZIP_RDONLY, nullptr), zip.discard);
    if (!opened) {
        throw Error(ErrorKind::file, "the wheel is not a zip file");
    }
    std::optional<ShippedFiles> shipped;
    zip_stat_t member{};
    for (zip_uint64_t index = 0; zip.stat_index(opened.get(), index, 0, &member) == 0; ++index) {
        const std::string name = member.name;
        const auto start = [&](std::size_t size) {
            return start_of_member(opened.get(), index, size);
        };
        const std::string module(text::partition(path::basename(name), ".").before);
        const std::string signature = start(sizeof(std::uint64_t));
        std::string oddity;
        if (std::ranges::any_of(binary_signatures, [&](std::string_view known) {
                return signature.starts_with(known);
            })) {
            if (!shipped) {
                shipped.emplace(ShippedFiles{start_ns}).add(tree);
            }
            oddity = shipped->has(member.size, start(longest_start)) ? "shipped binary" : "binary";
        } else if (name.ends_with(".pth")) {
            oddity = oddity_of_path_file(name, start(longest_start));
        } else if (name.ends_with(".dist-info/METADATA") &&
                   is_at_top_of_site(path::dirname(name))) {
            send_identity(start(longest_start), send);
        }
        const std::string unit = module == "__init__" ? path::dirname(name) : name;
        if (is_listed(path::basename(unit), "sitecustomize* usercustomize*") &&
            is_at_top_of_site(unit)) {
            oddity = "startup";
        }
        if (!oddity.empty()) {
            send({.kind = Kind::member, .fields = {name, oddity}});
        }
    }
    send({.kind = Kind::property, .fields = {"wheel", path::basename(wheel)}});
}

}  // namespace pyext::audit
