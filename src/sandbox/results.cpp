#include "sandbox/results.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "sandbox/untrusted_files.hpp"

namespace pyext::sandbox {
namespace {

struct ArchiveFormat {
    std::string_view suffix;
    std::size_t signature_offset;
    std::string_view signature;
};

constexpr std::string_view zip_signature = "PK\x03\x04";
constexpr auto archive_formats = std::to_array<ArchiveFormat>({
    {".whl", 0, zip_signature},
    {".zip", 0, zip_signature},
    {".tar.gz", 0, "\x1f\x8b"},
    {".tar.bz2", 0, "BZh"},
    {".tar.xz", 1, "7zXZ"},
    {".tar", 257, "ustar"},
});

const ArchiveFormat* format_named_by(std::string_view name) {
    const auto* const found = std::ranges::find_if(
        archive_formats,
        [&](const ArchiveFormat& format) { return name.ends_with(format.suffix); });
    return found == archive_formats.end() ? nullptr : found;
}

bool has_bytes_in(const os::Descriptor& file, std::uint64_t offset, std::size_t size,
                  std::string_view wanted) {
    std::string bytes(size, '\0');
    return ::pread(file.get(), bytes.data(), size, static_cast<off_t>(offset)) > 0 &&
           text::contains(bytes, wanted);
}

/// Only the outside is looked at: parsing the members here would be parsing them unconfined.
bool is_in_format(const os::Descriptor& file, const ArchiveFormat& format) {
    constexpr std::uint64_t longest_zip_trailer = 22 + 0xffff;
    const os::FileStatus found = os::status(file);
    const std::uint64_t trailer = std::min(found.size, longest_zip_trailer);
    return found.type == os::FileType::regular &&
           has_bytes_in(file, format.signature_offset, format.signature.size(), format.signature) &&
           (format.signature != zip_signature ||
            has_bytes_in(file, found.size - trailer, trailer, "PK\x05\x06"));
}

os::Descriptor open_result(const os::Descriptor& folder, const std::string& name) {
    const char* problem = "does not have the name of a wheel or an sdist";
    if (is_archive_name(name)) {
        os::Descriptor file = open_beneath(folder, name, O_RDONLY | O_NONBLOCK);
        if (file.is_open() && is_in_format(file, *format_named_by(name))) {
            return file;
        }
        problem = "is not a regular file in the format that its name claims";
    }
    refuse_export(text::quoted(name) + " " + problem);
}

bool is_earlier_archive(const Delivery& delivery, const os::Descriptor& folder,
                        const std::string& name) {
    const auto before = delivery.earlier.find(name);
    const os::Descriptor file = open_beneath(folder, name, O_PATH);
    return before != delivery.earlier.end() && file.is_open() && os::status(file) == before->second;
}

void require_plain_destination(const Delivery& delivery) {
    if (!delivery.is_named && os::is_symlink(delivery.outside)) {
        refuse_export(text::quoted(delivery.outside) +
                      " is a symbolic link; name the folder that you want");
    }
}

bool takes_dist_dir(std::string_view command) {
    return command == "sdist" || command.starts_with("bdist") || command == "editable_wheel";
}

/// The length of `word` up to its value, if it is the option in one of distutils' spellings.
std::optional<std::size_t> dist_option_length(std::string_view word) {
    if (word.starts_with("-d")) {
        return 2;
    }
    const auto [name, value, has_value] = text::partition(word, "=");
    if (name.starts_with("--d") && std::string_view("--dist-dir").starts_with(name)) {
        return name.size() + (has_value ? 1 : 0);
    }
    return std::nullopt;
}

}  // namespace

void refuse_export(const std::string& reason) {
    throw Error(ErrorKind::exec, "nothing leaves the sandbox: " + reason);
}

Delivery default_delivery(const std::string& directory) {
    const std::string outside = path::absolute("dist");
    const std::string inside = path::join(directory, "dist");
    // With --allow-write, the copy's folder may be a link to the real one, which is left alone.
    if (path::real(directory) != directory) {
        return {.inside = inside, .outside = outside};
    }
    // A link would send the archives where the project chooses.
    if (os::is_symlink(inside)) {
        os::remove_tree(inside);
    }
    // Whatever else is found there afterwards is then this build's.
    Delivery delivery{.inside = inside, .outside = outside};
    for (const os::DirectoryEntry& entry : os::list_directory(inside)) {
        if (format_named_by(entry.name) == nullptr) {
            continue;
        }
        if (entry.type == os::FileType::regular && !entry.is_symlink) {
            delivery.earlier[entry.name] = os::status(path::join(inside, entry.name));
        } else {
            os::remove_tree(path::join(inside, entry.name));
        }
    }
    return delivery;
}

Delivery new_delivery(const Sandbox& sandbox, const std::string& outside) {
    Delivery delivery{.inside = path::join(sandbox.workspace().outbox(), os::random_name()),
                      .outside = path::absolute(outside),
                      .is_named = true};
    require_no_link_out(delivery.outside, sandbox.project());
    os::make_directories(delivery.inside);
    return delivery;
}

std::vector<Delivery> redirect_dist_options(const Sandbox& sandbox, Strings& arguments) {
    std::vector<Delivery> deliveries;
    bool applies = false;
    for (auto word = arguments.begin(); word != arguments.end(); ++word) {
        // These have a -d of their own.
        const bool is_other_command = word->starts_with("install_") || *word == "build_py" ||
                                      *word == "build_scripts" || *word == "develop";
        applies = takes_dist_dir(*word) || (applies && !is_other_command);
        std::optional<std::size_t> start = applies ? dist_option_length(*word) : std::nullopt;
        if (start == word->size() && !word->ends_with('=') && word + 1 != arguments.end()) {
            ++word;
            start = 0;
        }
        if (start && *start < word->size()) {
            deliveries.push_back(new_delivery(sandbox, word->substr(*start)));
            *word = word->substr(0, *start) + deliveries.back().inside;
        }
    }
    return deliveries;
}

os::Descriptor open_delivery(const Sandbox& sandbox, const Delivery& delivery) {
    const std::string& root = sandbox.workspace().root();
    return open_beneath(os::Descriptor::open(root, O_PATH), path::relative(delivery.inside, root),
                        O_PATH | O_DIRECTORY);
}

std::string read_result(const os::Descriptor& folder, const std::string& name) {
    const os::Descriptor file = open_beneath(folder, name, O_RDONLY | O_NONBLOCK);
    if (!file.is_open() || os::status(file).type != os::FileType::regular ||
        os::status(file).size > os::max_text_file_size) {
        refuse_export(text::quoted(name) + " is not a regular file of a sensible size");
    }
    return file.read_all();
}

bool is_plain_name(std::string_view name) {
    const auto is_safe = [](char c) {
        return text::is_alnum(c) || text::contains("._-+!", {&c, 1});
    };
    return !name.empty() && text::is_alnum(name.front()) && std::ranges::all_of(name, is_safe);
}

bool is_archive_name(std::string_view name) {
    const auto dashes = std::ranges::count(name, '-');
    return format_named_by(name) != nullptr && is_plain_name(name) &&
           (name.ends_with(".whl") ? dashes == 4 || dashes == 5 : dashes > 0);
}

Strings deliver(const Sandbox& sandbox, const std::vector<Delivery>& deliveries) {
    std::vector<std::pair<os::Descriptor, std::string>> results;
    for (const Delivery& delivery : deliveries) {
        const os::Descriptor folder = open_delivery(sandbox, delivery);
        Strings names = names_in(folder);
        std::ranges::sort(names);
        for (const std::string& name : names) {
            if (format_named_by(name) != nullptr && !is_earlier_archive(delivery, folder, name)) {
                require_plain_destination(delivery);
                results.emplace_back(open_result(folder, name), path::join(delivery.outside, name));
            }
        }
    }
    // Holes and hard links take no space inside, but would outside.
    std::uint64_t size = 0;
    for (const auto& [file, target] : results) {
        size += os::status(file).size;
        if (size > sandbox.limits().output) {
            refuse_export("the archives are larger than --max-output");
        }
    }
    Strings published;
    for (const auto& [file, target] : results) {
        os::make_directories(path::dirname(target));
        os::PendingFile pending(target, 0644);
        os::copy_contents(file, pending.file());
        pending.commit();
        published.push_back(target);
    }
    return published;
}

}  // namespace pyext::sandbox
