#include "archive/archive_reader.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <unistd.h>

#include <clocale>

#include "os/error.hpp"
#include "os/shared_library.hpp"
#include "os/text.hpp"

namespace pyext::archive {

struct Libarchive {
    static const Libarchive& get() {
        static const Libarchive loaded;
        return loaded;
    }

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is the name being declared.
#define PYEXT_ARCHIVE_FUNCTION(name) \
    decltype(archive_##name)* name = PYEXT_LIBRARY_FUNCTION(PYEXT_LIBARCHIVE_SONAME, archive_##name)
    // NOLINTEND(bugprone-macro-parentheses)

    PYEXT_ARCHIVE_FUNCTION(entry_filetype);
    PYEXT_ARCHIVE_FUNCTION(entry_hardlink);
    PYEXT_ARCHIVE_FUNCTION(entry_mtime);
    PYEXT_ARCHIVE_FUNCTION(entry_mtime_nsec);
    PYEXT_ARCHIVE_FUNCTION(entry_pathname);
    PYEXT_ARCHIVE_FUNCTION(entry_perm);
    PYEXT_ARCHIVE_FUNCTION(entry_size);
    PYEXT_ARCHIVE_FUNCTION(entry_symlink);
    PYEXT_ARCHIVE_FUNCTION(error_string);
    PYEXT_ARCHIVE_FUNCTION(read_data);
    PYEXT_ARCHIVE_FUNCTION(read_free);
    PYEXT_ARCHIVE_FUNCTION(read_new);
    PYEXT_ARCHIVE_FUNCTION(read_next_header);
    PYEXT_ARCHIVE_FUNCTION(read_open_fd);
    PYEXT_ARCHIVE_FUNCTION(read_support_filter_bzip2);
    PYEXT_ARCHIVE_FUNCTION(read_support_filter_gzip);
    PYEXT_ARCHIVE_FUNCTION(read_support_filter_xz);
    PYEXT_ARCHIVE_FUNCTION(read_support_format_tar);
    PYEXT_ARCHIVE_FUNCTION(read_support_format_zip_seekable);

#undef PYEXT_ARCHIVE_FUNCTION
};

/// libarchive converts names to the thread's locale. In a UTF-8 locale it also composes them, after
/// which they no longer match the project's own lists. In the C locale it gives a tar's names as
/// they are stored, but loses those of a zip.
class NameLocale {
public:
    explicit NameLocale(const os::Descriptor& file)
        : chosen_(::newlocale(LC_CTYPE_MASK, is_zip(file) ? "C.UTF-8" : "C", nullptr)),
          previous_(::uselocale(chosen_)) {}
    NameLocale(const NameLocale&) = delete;
    NameLocale& operator=(const NameLocale&) = delete;
    ~NameLocale() {
        ::uselocale(previous_);
        if (chosen_ != nullptr) {
            ::freelocale(chosen_);
        }
    }

private:
    static bool is_zip(const os::Descriptor& file) {
        std::string start(4, '\0');
        return ::pread(file.get(), start.data(), start.size(), 0) > 0 && start == "PK\3\4";
    }

    locale_t chosen_;
    locale_t previous_;
};

namespace {

std::string text_or_empty(const char* text) { return text == nullptr ? "" : text; }

ArchivedMember::Kind archived_kind(unsigned file_type) {
    switch (file_type) {
        case AE_IFREG:
            return ArchivedMember::Kind::file;
        case AE_IFDIR:
            return ArchivedMember::Kind::folder;
        case AE_IFLNK:
            return ArchivedMember::Kind::symlink;
        default:
            return ArchivedMember::Kind::other;
    }
}

}  // namespace

struct ArchiveReader::State {
    std::string path;
    os::Descriptor file = os::Descriptor::open(path, O_RDONLY);
    const Libarchive& api = Libarchive::get();
    NameLocale locale{file};
    std::unique_ptr<::archive, decltype(api.read_free)> handle{api.read_new(), api.read_free};
    std::string buffer = std::string(std::size_t{1} << 17U, '\0');

    [[noreturn]] void fail(const std::string& reason = {}) const {
        const std::string why =
            reason.empty() ? text_or_empty(api.error_string(handle.get())) : reason;
        throw Error(ErrorKind::file,
                    "cannot be read as a tar or zip archive: " + text::printable(text::strip(why)))
            .at(path);
    }
};

ArchiveReader::ArchiveReader(const std::string& path) : state_(std::make_unique<State>(path)) {
    const Libarchive& api = state_->api;
    for (auto* const enable :
         {api.read_support_filter_gzip, api.read_support_filter_bzip2, api.read_support_filter_xz,
          api.read_support_format_tar, api.read_support_format_zip_seekable}) {
        enable(state_->handle.get());
    }
    if (api.read_open_fd(state_->handle.get(), state_->file.get(), state_->buffer.size()) !=
        ARCHIVE_OK) {
        state_->fail();
    }
}

ArchiveReader::~ArchiveReader() = default;

std::optional<ArchivedMember> ArchiveReader::next() {
    const Libarchive& api = state_->api;
    archive_entry* entry = nullptr;
    const int result = api.read_next_header(state_->handle.get(), &entry);
    if (result == ARCHIVE_EOF) {
        return std::nullopt;
    }
    // A warning is for a name that could not be converted.
    if ((result != ARCHIVE_OK && result != ARCHIVE_WARN) || api.entry_pathname(entry) == nullptr) {
        state_->fail();
    }
    const char* const original = api.entry_hardlink(entry);
    return ArchivedMember{
        .kind = original != nullptr ? ArchivedMember::Kind::hard_link
                                    : archived_kind(api.entry_filetype(entry)),
        .name = api.entry_pathname(entry),
        .link_target = text_or_empty(original != nullptr ? original : api.entry_symlink(entry)),
        .size = static_cast<std::uint64_t>(api.entry_size(entry)),
        .mode = api.entry_perm(entry),
        .modified_seconds = api.entry_mtime(entry),
        .modified_nanoseconds = api.entry_mtime_nsec(entry)};
}

void ArchiveReader::extract(const ArchivedMember& member, const os::Descriptor& output) {
    std::string& buffer = state_->buffer;
    std::uint64_t left = member.size;
    while (const auto count =
               state_->api.read_data(state_->handle.get(), buffer.data(), buffer.size())) {
        if (count < 0) {
            state_->fail();
        }
        const std::string_view block(buffer.data(), static_cast<std::size_t>(count));
        if (block.size() > left) {
            state_->fail(member.name + " is larger than it claims");
        }
        left -= block.size();
        output.write_all(block);
    }
}

}  // namespace pyext::archive
