#include "audit/recording/wheel_inspection.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <memory>

#include "archive/libzip.hpp"
#include "audit/rules/distributions.hpp"
#include "audit/words.hpp"
#include "os/elf.hpp"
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

/// A member of a wheel. It is inflated as far as it is read, and again for each step back.
class MemberReader {
public:
    MemberReader(zip_t* wheel, zip_uint64_t index) : wheel_(wheel), index_(index) {}

    [[nodiscard]] std::string start(std::size_t size) {
        std::string bytes(size, '\0');
        bytes.resize(read_at(bytes.data(), size, 0));
        return bytes;
    }

    /// Where the loader is told to look for its libraries; empty if nowhere.
    [[nodiscard]] std::string rpath() {
        const auto found = os::read_loader_requests(std::bind_front(&MemberReader::read_at, this));
        return found ? found->runpath.value_or(found->rpath.value_or("")) : "";
    }

private:
    std::size_t read_at(void* buffer, std::size_t size, std::size_t offset) {
        if (!file_ || offset < position_) {
            file_.reset(zip_.fopen_index(wheel_, index_, 0));
            position_ = 0;
        }
        for (std::string skipped; position_ < offset;) {
            skipped.resize(std::min(longest_start, offset - position_));
            if (read(skipped.data(), skipped.size()) == 0) {
                return 0;
            }
        }
        return read(buffer, size);
    }

    std::size_t read(void* buffer, std::size_t size) {
        const zip_int64_t count = file_ ? zip_.fread(file_.get(), buffer, size) : -1;
        if (count < 0) {
            throw Error(ErrorKind::file, "a member of the wheel cannot be read");
        }
        position_ += static_cast<std::size_t>(count);
        return static_cast<std::size_t>(count);
    }

    const archive::Libzip& zip_ = archive::Libzip::get();
    zip_t* wheel_;
    zip_uint64_t index_;
    std::unique_ptr<zip_file_t, decltype(zip_.fclose)> file_{nullptr, zip_.fclose};
    std::size_t position_ = 0;
};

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
        MemberReader reader(opened.get(), index);
        const std::string module(text::partition(path::basename(name), ".").before);
        const std::string signature = reader.start(sizeof(std::uint64_t));
        std::string oddity;
        std::string rpath;
        if (std::ranges::any_of(binary_signatures, [&](std::string_view known) {
                return signature.starts_with(known);
            })) {
            if (!shipped) {
                shipped.emplace(ShippedFiles{start_ns}).add(tree);
            }
            oddity = shipped->has(member.size, reader.start(longest_start)) ? "shipped binary"
                                                                            : "binary";
            rpath = reader.rpath();
        } else if (name.ends_with(".pth")) {
            oddity = oddity_of_path_file(name, reader.start(longest_start));
        } else if (name.ends_with(".dist-info/METADATA") &&
                   is_at_top_of_site(path::dirname(name))) {
            send_identity(reader.start(longest_start), send);
        } else if (name.ends_with(".dist-info/entry_points.txt") &&
                   is_at_top_of_site(path::dirname(name))) {
            send_entry_points(reader.start(longest_start), send);
        }
        const std::string unit = module == "__init__" ? path::dirname(name) : name;
        if (is_listed(path::basename(unit), "sitecustomize* usercustomize*") &&
            is_at_top_of_site(unit)) {
            oddity = "startup";
        }
        if (!oddity.empty()) {
            send({.kind = Kind::member, .fields = {name, oddity, rpath}});
        }
    }
    send({.kind = Kind::property, .fields = {"wheel", path::basename(wheel)}});
}

}  // namespace pyext::audit
