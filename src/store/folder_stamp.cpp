#include "store/folder_stamp.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/encoding.hpp"
#include "store/untrusted_tree.hpp"

namespace pyext::store {
namespace {

constexpr std::string_view stamp_tag = "pyext folder 1\n";

os::Descriptor open_stamp(const std::string& file) {
    // The evictor removes a bucket that is empty, perhaps between these two steps.
    for (int tries_left = 8;; --tries_left) {
        try {
            os::make_directories(path::dirname(file));
            return os::Descriptor::open(file, O_RDWR | O_CREAT | O_NOFOLLOW);
        } catch (const Error& error) {
            if (error.system_code() != ENOENT || tries_left == 0) {
                throw;
            }
        }
    }
}

}  // namespace

bool FolderStamp::lock(int operation) {
    for (;; unlock()) {
        if (!file_.is_open()) {
            file_ = open_stamp(path());
        }
        if (TEMP_FAILURE_RETRY(::flock(file_.get(), operation)) != 0) {
            const int code = errno;
            unlock();
            return code == EWOULDBLOCK ? false : throw Error::system("cannot lock", folder_, code);
        }
        // The last holder may have removed the file, and a lock on that stops nobody.
        if (os::status(file_).inode == os::status(path()).inode) {
            return true;
        }
    }
}

void FolderStamp::lock_shared() { lock(LOCK_SH); }

bool FolderStamp::try_lock_alone() { return lock(LOCK_EX | LOCK_NB); }

std::string FolderStamp::note() const {
    ::lseek(file_.get(), 0, SEEK_SET);
    const std::string bytes = file_.read_all();
    Decoder decoder(stamp_tag, bytes);
    const std::string note = decoder.text();
    return decoder.is_sound() && os::is_directory(folder_) ? note : "";
}

std::int64_t FolderStamp::used_ns() const { return os::status(file_).modified_ns; }

void FolderStamp::mark_used() const { ::futimens(file_.get(), nullptr); }

void FolderStamp::mark_complete(std::string_view note) const {
    Encoder encoder(stamp_tag);
    encoder.text(note);
    ::lseek(file_.get(), 0, SEEK_SET);
    file_.write_all(std::move(encoder).seal());
}

void FolderStamp::remove_folder() const {
    // First, so that a kill leaves nothing half removed that passes for complete.
    if (::ftruncate(file_.get(), 0) != 0) {
        throw Error::system("cannot write", path());
    }
    remove_tree(folder_);
}

void FolderStamp::remove_folder_and_stamp() {
    remove_folder();
    ::unlink(path().c_str());
    ::flock(file_.get(), LOCK_UN);  // Closing would not do: a fork may hold the descriptor too.
    unlock();
}

}  // namespace pyext::store
