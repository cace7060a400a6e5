#include "store/buckets.hpp"

#include <algorithm>
#include <array>
#include <set>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/folder_stamp.hpp"
#include "store/untrusted_tree.hpp"

namespace pyext::store {
namespace {

struct BucketRow {
    std::string_view folder;
    std::string_view subject;
    std::string_view prefix{};  ///< Of an entry's name, before its digest.
};

/// Inside `records_folder`, in the order of `RecordKind`.
constexpr auto record_buckets = std::to_array<BucketRow>({
    {"entries", "compiles"},
    {"outputs", "compiles"},
    {"runs", "compiles"},
    {"digests", "compiles"},
    {"compiles", "compiles"},
    {"pieces", "compiles"},
    {"repairs", "repairs"},
    {"requirements", "environments"},
    {"audits", "audits"},
    {"ports", "ports"},
});

/// In the order of `Bucket`.
constexpr auto folder_buckets = std::to_array<BucketRow>({
    {"isolated-v1/environments", "environments"},
    // As long as the name above, since a copy gets its path written into compiled programs too.
    {"isolated-v1/build-copies", "environments"},
    {"isolated-v1/sdists", "downloads"},
    {"isolated-v1/repositories", "downloads"},
    {"sandbox", "sandboxes", "v1-"},
    {"toolchains-v1", "toolchains"},
    {"isolated-v1/wheels", "ports"},
    // Only earlier releases write these.
    {"isolated-v1/projects", "environments"},
    {"isolated-v1/audits", "audits"},
    {"repairs-v1", "repairs"},
});

bool is_hexadecimal(std::string_view name, std::size_t least_digits) {
    return name.size() >= least_digits &&
           name.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

constexpr std::size_t shortest_digest = 24;

void list_records(const std::string& folder, const BucketRow& row,
                  std::vector<CacheEntry>& entries) {
    const auto found = os::list_directory(folder);
    if (found.empty() && os::is_directory(folder)) {
        entries.push_back({.path = folder, .subject = row.subject});
    }
    for (const os::DirectoryEntry& each : found) {
        const std::string file = path::join(folder, each.name);
        if (each.type == os::FileType::directory && !each.is_symlink) {
            if (is_hexadecimal(each.name, 1)) {
                list_records(file, row, entries);
            }
        } else if (is_hexadecimal(each.name, shortest_digest) || os::is_temporary_name(each.name)) {
            const os::FileStatus status = os::status(file);
            entries.push_back({.path = file,
                               .subject = row.subject,
                               .is_result = &row == record_buckets.data(),
                               .used_ns = status.modified_ns,
                               .size = size_on_disk(status.size)});
        }
    }
}

void list_folders(const std::string& parent, const BucketRow& row,
                  std::vector<CacheEntry>& entries) {
    std::set<std::string> folders;
    for (const os::DirectoryEntry& each : os::list_directory(parent)) {
        const bool is_stamp = each.name.ends_with(FolderStamp::suffix);
        const std::string name(is_stamp ? path::without_extension(each.name) : each.name);
        if ((is_stamp || each.type == os::FileType::directory) && !each.is_symlink &&
            name.starts_with(row.prefix) &&
            is_hexadecimal(name.substr(row.prefix.size()), shortest_digest)) {
            folders.insert(path::join(parent, name));
        }
    }
    for (const std::string& folder : folders) {
        const os::FileStatus stamp = os::status(folder + std::string(FolderStamp::suffix));
        const bool has_stamp = stamp.type != os::FileType::missing;
        std::uint64_t size = size_on_disk(stamp.size);
        const bool is_whole = walk_tree(folder, [&](const std::string&, const struct stat& file) {
            size += disk_space(file);
            return true;
        });
        entries.push_back({.path = folder,
                           .subject = row.subject,
                           .is_folder = true,
                           .is_junk = !is_whole || (has_stamp && stamp.size == 0),
                           .used_ns = has_stamp ? stamp.modified_ns : os::status(folder).changed_ns,
                           .size = size});
    }
}

}  // namespace

std::string place_of(Bucket bucket, std::string_view digest) {
    const BucketRow& row = folder_buckets.at(static_cast<std::size_t>(bucket));
    return path::join(row.folder, std::string(row.prefix).append(digest));
}

std::string place_of(RecordKind kind, std::string_view key) {
    // Sixteen folders of each kind: making a folder costs as much as writing a small file.
    return path::join(records_folder, record_buckets.at(static_cast<std::size_t>(kind)).folder,
                      key.substr(0, 1), key);
}

bool is_written_by_builds(Bucket bucket) {
    return bucket == Bucket::copies || bucket == Bucket::sandboxes;
}

std::vector<CacheEntry> list_entries(const std::string& cache) {
    std::vector<CacheEntry> entries;
    for (const BucketRow& row : record_buckets) {
        list_records(path::join(cache, records_folder, row.folder), row, entries);
    }
    for (const BucketRow& row : folder_buckets) {
        list_folders(path::join(cache, row.folder), row, entries);
    }
    return entries;
}

std::uint64_t size_on_disk(std::uint64_t size) {
    constexpr std::uint64_t block = 4096;
    return (size + block - 1) / block * block;
}

}  // namespace pyext::store
