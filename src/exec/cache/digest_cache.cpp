#include "exec/cache/digest_cache.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include "os/error.hpp"
#include "preload/log_format.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view digest_note_tag = "pyext digest 2\n";
constexpr std::string_view program_note_tag = "pyext program 2\n";
constexpr std::uint64_t smallest_noted_file = std::uint64_t{1} << 20U;
constexpr std::int64_t youngest_noted_file_ns = 600 * preload::nanoseconds_per_second;

Content read_content(const std::string& path, const os::FileStatus& status) {
    const bool is_fresh = preload::is_fresh(status.changed_ns, os::file_clock_ns());
    try {
        const os::Descriptor file = os::Descriptor::open(path, O_RDONLY | O_NONBLOCK);
        std::string digest = store::digest_of_file(file);
        if (os::status(file) != status) {
            return {};
        }
        return {std::move(digest), is_fresh ? os::FileStatus{} : status};
    } catch (const Error&) {
        return {};
    }
}

Content read_noted_content(const std::string& path, const os::FileStatus& status,
                           store::Store& notes) {
    const std::string key =
        store::digest_of(fmt::format("{} {} {} {} {} {}", status.device, status.inode, status.size,
                                     status.modified_ns, status.changed_ns, path));
    const std::string bytes = notes.get(store::RecordKind::digest, key);
    store::Decoder decoder(digest_note_tag, bytes);
    const bool is_for_this = decoder.text() == key;
    if (std::string digest = decoder.text(); is_for_this && decoder.is_sound()) {
        return {std::move(digest), status};
    }
    Content content = read_content(path, status);
    if (content.status == status) {
        store::Encoder encoder(digest_note_tag);
        encoder.text(key);
        encoder.text(content.digest);
        notes.put(store::RecordKind::digest, key, std::move(encoder).seal());
    }
    return content;
}

toolchain::ProgramKind read_noted_kind(const std::string& path, const std::string& digest,
                                       store::Store& notes) {
    const std::string key =
        store::digest_of_fields({std::string(program_note_tag), PYEXT_VERSION, digest});
    const std::string bytes = notes.get(store::RecordKind::digest, key);
    store::Decoder decoder(program_note_tag, bytes);
    const bool is_for_this = decoder.text() == key;
    const auto number =
        decoder.number_up_to(static_cast<std::uint64_t>(toolchain::last_program_kind));
    if (is_for_this && decoder.is_sound()) {
        return static_cast<toolchain::ProgramKind>(number);
    }
    const toolchain::ProgramKind kind = toolchain::recognise_program(path);
    store::Encoder encoder(program_note_tag);
    encoder.text(key);
    encoder.number(static_cast<std::uint64_t>(kind));
    notes.put(store::RecordKind::digest, key, std::move(encoder).seal());
    return kind;
}

}  // namespace

Content DigestCache::content_of(const std::string& path, const os::FileStatus& status) {
    if (status.type != os::FileType::regular) {
        return {};
    }
    const std::pair identity{status.device, status.inode};
    {
        const std::scoped_lock lock(lock_);
        if (const auto found = known_.find(identity);
            found != known_.end() && found->second.status == status) {
            return found->second;
        }
    }
    const bool is_noted = store_ != nullptr && status.size >= smallest_noted_file &&
                          os::file_clock_ns() - status.changed_ns > youngest_noted_file_ns;
    Content content =
        is_noted ? read_noted_content(path, status, *store_) : read_content(path, status);
    const std::scoped_lock lock(lock_);
    known_[identity] = content;
    return content;
}

toolchain::ProgramKind DigestCache::kind_of(const std::string& path) {
    const os::FileStatus status = os::status(path);
    const std::scoped_lock one_at_a_time(recognising_);
    const std::string digest = content_of(path, status).digest;
    if (digest.empty()) {
        return toolchain::ProgramKind::unknown;
    }
    if (const auto found = kinds_.find(digest); found != kinds_.end()) {
        return found->second;
    }
    const bool is_noted = store_ != nullptr && status.size >= smallest_noted_file;
    const auto kind =
        is_noted ? read_noted_kind(path, digest, *store_) : toolchain::recognise_program(path);
    return kinds_[digest] = kind;
}

}  // namespace pyext::exec
