#include "store/local_store.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <system_error>
#include <vector>

#include "exec/cache/result.hpp"
#include "exec/schedule/jobserver.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view store_prefix = "results-v";
constexpr std::string_view store_version = "1";
constexpr std::string_view counters_tag = "pyext counters 1\n";
constexpr std::string_view backup_exclusion = "Signature: 8a477f597d28d172789f06886806bc55\n";
constexpr std::uint64_t disk_block = 4096;

std::atomic<bool> has_warned = false;

std::uint64_t size_on_disk(std::uint64_t size) {
    return (size + disk_block - 1) / disk_block * disk_block;
}

struct StoredFile {
    std::string path;
    std::int64_t used_ns;
    std::uint64_t size;
};

void list_stored_files(const std::string& folder, std::vector<StoredFile>& files,
                       bool is_top = true) {
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        const std::string path = path::join(folder, entry.name);
        if (entry.type == os::FileType::directory && !entry.is_symlink) {
            list_stored_files(path, files, false);
        } else if (!is_top) {
            const os::FileStatus status = os::status(path);
            files.push_back({path, status.modified_ns, size_on_disk(status.size)});
        }
    }
}

CacheCounters decode_counters(std::string_view bytes) {
    Decoder decoder(counters_tag, bytes);
    return {decoder.number(), decoder.number(), decoder.number()};
}

template <typename Change>
CacheCounters change_counters(const std::string& root, Change change) {
    const auto file = os::Descriptor::open(path::join(root, "counters"), O_RDWR | O_CREAT);
    TEMP_FAILURE_RETRY(::flock(file.get(), LOCK_EX));
    // Closing would not do: a fork may hold the descriptor too.
    const std::unique_ptr<const os::Descriptor, void (*)(const os::Descriptor*)> unlock(
        &file, [](const os::Descriptor* locked) { ::flock(locked->get(), LOCK_UN); });
    CacheCounters counters = decode_counters(file.read_all());
    change(counters);
    Encoder encoder(counters_tag);
    for (const std::uint64_t number : {counters.size, counters.hits, counters.misses}) {
        encoder.number(number);
    }
    const std::string bytes = std::move(encoder).seal();
    if (::pwrite(file.get(), bytes.data(), bytes.size(), 0) < 0 ||
        ::ftruncate(file.get(), static_cast<off_t>(bytes.size())) != 0) {
        throw Error::system("cannot write", root);
    }
    return counters;
}

}  // namespace

StoreFiles::StoreFiles(const std::string& folder, std::uint64_t size_limit)
    : folder_(folder),
      root_(path::join(folder, std::string(store_prefix).append(store_version))),
      size_limit_(size_limit) {}

std::string StoreFiles::path_of(std::string_view kind, std::string_view digest) const {
    // Sixteen folders of each kind: making a folder costs as much as writing a small file.
    return path::join(root_, kind, digest.substr(0, 1), digest);
}

std::string StoreFiles::read(const std::string& path) {
    const os::Descriptor file(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), path);
    try {
        return os::status(file).type == os::FileType::regular ? file.read_all() : std::string();
    } catch (const Error&) {
        return {};
    }
}

void StoreFiles::touch(const std::string& path) { ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0); }

void StoreFiles::warn_of_failed_write(std::string_view cause) const {
    if (size_limit_ != unlimited && !has_warned.exchange(true)) {
        log::warning("cannot write to the cache in " + text::quoted(folder_) + " (" +
                     std::string(cause) + "); the build goes on, but its results are not kept");
    }
}

void StoreFiles::leave_warning_to_others() { has_warned = true; }

template <typename Write>
bool StoreFiles::add_file(const std::string& path, Write write) const {
    try {
        if (const std::string folder = path::dirname(path); !os::is_directory(folder)) {
            const bool is_new_store = !os::is_directory(root_);
            os::make_directories(folder);
            if (is_new_store) {
                os::publish_file(path::join(root_, "CACHEDIR.TAG"), backup_exclusion);
            }
        }
        if (!write()) {
            return false;
        }
    } catch (const Error& error) {
        // Another process may trim or clear at any moment, which is no cause for alarm.
        const bool was_removed =
            error.system_code() == ENOENT && ::access(folder_.c_str(), W_OK) == 0;
        if (!was_removed) {
            warn_of_failed_write(std::generic_category().message(error.system_code()));
        }
        return false;
    }
    count({.size = size_on_disk(os::status(path).size)});
    return true;
}

bool StoreFiles::write(const std::string& path, std::string_view bytes) const {
    return add_file(path, [&] {
        ::unlink(path.c_str());  // Replacing it would wait for the disk; see `Output::publish`.
        os::publish_file(path, bytes);
        return true;
    });
}

bool StoreFiles::write(const std::string& path, const Output& output) const {
    return add_file(path, [&] {
        return (!os::is_symlink(output.file) && ::link(output.file.c_str(), path.c_str()) == 0) ||
               output.refresh(path) || output.publish(path);
    });
}

void StoreFiles::count(const CacheCounters& change) const try {
    const CacheCounters total = change_counters(root_, [&](CacheCounters& counters) {
        counters.size += change.size;
        counters.hits += change.hits;
        counters.misses += change.misses;
    });
    if (total.size > size_limit_) {
        trim();
    }
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a read-only cache still gives hits.
}

void StoreFiles::trim() const {
    const auto turn = lock_shared_slot(path::join(root_, "trim.lock"), 1);
    if (!turn) {
        return;
    }
    const std::uint64_t counted_before = change_counters(root_, [](CacheCounters&) {}).size;
    std::vector<StoredFile> files;
    list_stored_files(root_, files);
    std::ranges::sort(files, std::greater(), &StoredFile::used_ns);
    // A tenth is left free, so that the next write does not walk the cache again.
    const std::uint64_t target = size_limit_ / 10 * 9;
    std::uint64_t kept = 0;
    bool is_full = false;
    for (const StoredFile& file : files) {
        const bool could_ever_fit = file.size <= target;
        is_full = is_full || (could_ever_fit && kept + file.size > target);
        if (could_ever_fit && !is_full) {
            kept += file.size;
        } else {
            ::unlink(file.path.c_str());
            ::rmdir(path::dirname(file.path).c_str());
        }
    }
    change_counters(root_, [&](CacheCounters& counters) {
        counters.size = kept + counters.size - std::min(counters.size, counted_before);
    });
}

CacheStatistics StoreFiles::statistics() const {
    CacheStatistics statistics{decode_counters(read(path::join(root_, "counters")))};
    std::vector<StoredFile> files;
    list_stored_files(root_, files);
    statistics.counters.size = 0;
    for (const StoredFile& file : files) {
        statistics.counters.size += file.size;
        statistics.results += path::is_within(file.path, path::join(root_, "entries")) ? 1 : 0;
    }
    return statistics;
}

void StoreFiles::clear() const {
    for (const os::DirectoryEntry& entry : os::list_directory(folder_)) {
        if (entry.name.starts_with(store_prefix) &&
            text::to_integer(entry.name.substr(store_prefix.size()))) {
            os::remove_tree(path::join(folder_, entry.name));
        }
    }
}

}  // namespace pyext::exec
