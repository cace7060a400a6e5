#include "store/kept_folders.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::store {
namespace {

// Beside each folder is a file, which says `complete` once it is, has the time of the last use, and
// is locked meanwhile. It is never removed, since a process may be waiting for its lock.
constexpr std::string_view stamp_suffix = ".stamp";

void remove_least_used(const std::string& parent, std::size_t most) {
    std::vector<std::pair<std::int64_t, std::string>> stamps;
    for (const std::string& name : os::list_names(parent)) {
        const std::string file = path::join(parent, name);
        if (const auto status = os::status(file);
            name.ends_with(stamp_suffix) && status.size != 0) {
            stamps.emplace_back(status.modified_ns, file);
        }
    }
    std::ranges::sort(stamps, std::greater());
    for (std::size_t index = most; index < stamps.size(); ++index) {
        const std::string& file = stamps[index].second;
        const auto stamp = os::Descriptor::open(file, O_WRONLY);
        if (::flock(stamp.get(), LOCK_EX | LOCK_NB) == 0 && ::ftruncate(stamp.get(), 0) == 0) {
            os::remove_tree(path::without_extension(file));
        }
    }
}

}  // namespace

KeptFolders::KeptFolders(const settings::Settings& settings) {
    const auto cache = settings.cache_directory();
    if (cache && !settings.no_cache) {
        root_ = path::join(path::real(*cache), name_in_cache);
        try {
            os::make_directories(root_);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): found again below.
        }
    }
    if (::access(root_.c_str(), W_OK) != 0) {
        root_ = path::real(temporary_.emplace().path());
    }
}

std::string KeptFolders::obtain(const std::string& kind, std::size_t most, const Strings& key,
                                const std::function<void(const std::string&)>& fill) {
    constexpr std::size_t name_length = 24;
    const std::string parent = path::join(root_, kind);
    const std::string digest = digest_of_fields(key).substr(0, name_length);
    std::string folder = path::join(parent, digest);
    os::make_directories(parent);
    auto stamp = os::Descriptor::open(folder + std::string(stamp_suffix), O_RDWR | O_CREAT);
    const auto is_complete = [&] { return os::status(stamp).size != 0 && os::exists(folder); };
    while (::flock(stamp.get(), LOCK_SH) == 0 && !is_complete()) {
        // Not waiting for it: whoever fills the folder first then shares the lock for a whole
        // build.
        if (::flock(stamp.get(), LOCK_EX | LOCK_NB) != 0) {
            ::flock(stamp.get(), LOCK_UN);
            ::usleep(static_cast<useconds_t>(1000 + (::getpid() % 16 * 1000)));
        } else if (!is_complete()) {
            os::remove_tree(folder);
            os::make_directories(folder);
            fill(folder);
            stamp.write_all("complete\n");
            remove_least_used(parent, most);
        }
    }
    if (!is_complete()) {
        throw Error::system("cannot lock", folder);
    }
    ::futimens(stamp.get(), nullptr);
    uses_.push_back(std::move(stamp));
    return folder;
}

}  // namespace pyext::store
