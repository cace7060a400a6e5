#include "archive/zip_writer.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <tuple>

#include "archive/libzip.hpp"
#include "archive/member_source.hpp"
#include "archive/piece_queue.hpp"
#include "archive/zip_output.hpp"
#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/parallel.hpp"
#include "os/path.hpp"

namespace pyext::archive {
namespace {

struct MemberFacts {
    std::vector<std::uint64_t> sizes;
    std::vector<unsigned> modes;  ///< With the file type.
};

MemberFacts examine_members(const std::vector<ZipMember>& members) {
    constexpr std::size_t files_worth_a_thread = 500;
    MemberFacts facts{std::vector<std::uint64_t>(members.size()),
                      std::vector<unsigned>(members.size(), S_IFREG | archive_mode(0))};
    os::parallel_for(members.size(), files_worth_a_thread, [&](std::size_t index) {
        const ZipMember& member = members[index];
        if (!text::is_utf8(member.name)) {
            throw Error(ErrorKind::file,
                        "cannot be archived, because its name is not " + os::name_encoding())
                .at(member.file.empty() ? member.name : member.file);
        }
        if (member.name.ends_with('/')) {
            facts.modes[index] = S_IFDIR | archive_mode(S_IXUSR);
        } else if (member.file.empty()) {
            facts.sizes[index] = member.bytes.size();
        } else if (const auto found = os::status(member.file);
                   found.type == os::FileType::regular) {
            facts.sizes[index] = found.size;
            facts.modes[index] = S_IFREG | archive_mode(found.mode);
        } else {
            throw Error(ErrorKind::file, "cannot be archived: it is missing or not a regular file")
                .at(member.file);
        }
    });
    return facts;
}

/// libzip converts times through the local zone, and no argument can cancel that out in the hour
/// that the zone skips in spring. So the process is in UTC while this lives.
class UniversalTime {
public:
    UniversalTime() { set_zone("UTC0"); }
    UniversalTime(const UniversalTime&) = delete;
    UniversalTime& operator=(const UniversalTime&) = delete;
    ~UniversalTime() { set_zone(zone_); }

private:
    static void set_zone(const std::optional<std::string>& zone) {
        zone ? ::setenv("TZ", zone->c_str(), 1) : ::unsetenv("TZ");
        ::tzset();
    }

    std::optional<std::string> zone_ = os::get_variable("TZ");
};

class ZipArchive {
public:
    ZipArchive(const std::string& path, const ZipOptions& options)
        : path_(path), output_(path, failure_), context_{options, failure_} {
        zip_source_t* const handle = output_.make_handle();
        archive_.reset(zip_.open_from_source(handle, ZIP_CREATE | ZIP_TRUNCATE, nullptr));
        if (!archive_) {
            zip_.source_free(handle);
            throw Error(ErrorKind::file, "libzip cannot start an archive").at(path);
        }
    }

    [[nodiscard]] const std::vector<MemberSummary>& summaries() const { return context_.summaries; }

    void add(const std::string& name, unsigned mode, std::uint64_t size,
             std::function<Piece()> next_piece) {
        const bool is_stored = context_.options.level == 0 || S_ISDIR(mode);
        sources_.push_back(
            std::make_unique<MemberSource>(context_, size, is_stored, std::move(next_piece)));
        zip_source_t* const handle = sources_.back()->make_handle();
        const zip_int64_t added = zip_.file_add(archive_.get(), name.c_str(), handle, 0);
        if (added < 0) {
            zip_.source_free(handle);
            fail("cannot add " + text::quoted(name));
        }
        const auto index = static_cast<zip_uint64_t>(added);
        if (zip_.file_set_external_attributes(archive_.get(), index, 0, ZIP_OPSYS_UNIX,
                                              mode << 16U) < 0 ||
            (is_stored && zip_.set_file_compression(archive_.get(), index, ZIP_CM_STORE, 0) < 0)) {
            fail("cannot add " + text::quoted(name));
        }
    }

    void finish() {
        if (zip_.close(archive_.get()) < 0) {
            fail("cannot be written");
        }
        std::ignore = archive_.release();
    }

private:
    [[noreturn]] void fail(const std::string& what) const {
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        throw Error(ErrorKind::file, what + ": " + zip_.strerror(archive_.get())).at(path_);
    }

    const Libzip& zip_ = Libzip::get();
    std::string path_;
    std::exception_ptr failure_;
    ZipOutput output_;
    ZipContext context_;
    std::vector<std::unique_ptr<MemberSource>> sources_;
    std::unique_ptr<zip_t, void (*)(zip_t*)> archive_{nullptr, zip_.discard};
};

}  // namespace

ZipOptions ZipOptions::of(const settings::Settings& settings, store::Store* cache) {
    const unsigned cores = os::usable_cores();
    const std::optional<int> level(settings.compression_level);
    return {.level = level.value_or(default_level),
            .module_level = level.value_or(default_module_level),
            .threads = std::min(settings.jobs.value_or(cores), cores),
            .cache = cache};
}

void write_zip(const std::string& path, const std::vector<ZipMember>& members,
               const ZipOptions& options, const std::optional<ZipIndex>& index) {
    const MemberFacts facts = examine_members(members);
    os::remove_abandoned(path::dirname(path));
    const UniversalTime utc;
    // The queue starts first, so that compression overlaps any loading of libzip.
    PieceQueue queue(members, facts.sizes, options);
    ZipArchive archive(path, options);
    for (std::size_t at = 0; at < members.size(); ++at) {
        archive.add(members[at].name, facts.modes[at], facts.sizes[at],
                    [&queue] { return queue.take(); });
    }
    if (index) {
        archive.add(index->name, S_IFREG | archive_mode(0), 0, [&] {
            return make_whole_piece(index->render(archive.summaries()), options.level);
        });
    }
    archive.finish();
}

bool loads_libzip() { return sizeof(PYEXT_LIBZIP_SONAME) > 1; }

}  // namespace pyext::archive
