#include <fcntl.h>
#include <sys/stat.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <system_error>
#include <vector>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/threads.hpp"
#include "store/remote/transport.hpp"

namespace pyext::store {
namespace {

constexpr std::size_t folder_threads = 8;

/// What the threads share. A network disk can hold one of them for ever, so none is joined.
struct FolderWork {
    std::string folder;
    bool is_written = false;
    std::atomic<std::uint64_t> moved = 0;
    std::mutex lock;
    std::condition_variable changed;
    std::deque<Request> queue;
    /// Held during a reply, so that none comes after the end.
    std::mutex reply_lock;
    std::atomic<bool> has_ended = false;

    Reply get(const Request& request) {
        const os::Descriptor file(::open(path::join(folder, request.name).c_str(),
                                         O_RDONLY | O_NONBLOCK | O_NOFOLLOW | O_CLOEXEC));
        if (!file.is_open()) {
            const int code = errno;
            // One level only: the rest may be a disk that is not mounted.
            if (code == ENOENT &&
                (os::is_directory(folder) || (is_written && ::mkdir(folder.c_str(), 0777) == 0) ||
                 os::is_directory(folder))) {
                return {Reply::Status::missing};
            }
            return {code == ELOOP ? Reply::Status::rubbish : Reply::Status::failed,
                    std::generic_category().message(code)};
        }
        const os::FileStatus status = os::status(file);
        if (status.type != os::FileType::regular || status.size > request.largest) {
            return {Reply::Status::rubbish};
        }
        constexpr std::size_t step = std::size_t{256} << 10U;
        std::string bytes(status.size, '\0');
        std::size_t size = 0;
        while (const std::size_t count =
                   file.read_some({bytes.data() + size, std::min(step, bytes.size() - size)})) {
            size += count;
            moved += count;
        }
        bytes.resize(size);
        return {Reply::Status::done, std::move(bytes)};
    }

    Reply put(const Request& request) {
        constexpr std::size_t step = std::size_t{256} << 10U;
        os::PendingFile pending(path::join(folder, request.name));
        for (std::size_t at = 0; at < request.content->size(); at += step) {
            const std::string_view piece = std::string_view(*request.content).substr(at, step);
            pending.file().write_all(piece);
            moved += piece.size();
        }
        pending.commit();
        return {Reply::Status::done};
    }

    Reply perform(const Request& request) try {
        return request.content ? put(request) : get(request);
    } catch (const Error& error) {
        // On NFS, a file that another machine has just replaced is stale.
        return {Reply::Status::failed, std::generic_category().message(error.system_code()),
                error.system_code() == ESTALE};
    } catch (const std::bad_alloc&) {
        return {Reply::Status::failed, "out of memory"};
    }

    void serve() {
        while (true) {
            std::unique_lock waiting(lock);
            changed.wait(waiting, [this] { return has_ended || !queue.empty(); });
            if (has_ended) {
                return;
            }
            const Request request = std::move(queue.front());
            queue.pop_front();
            waiting.unlock();
            Reply reply = perform(request);
            if (const std::scoped_lock replying(reply_lock); !has_ended) {
                request.on_reply(std::move(reply));
            }
        }
    }
};

class FolderTransport final : public Transport {
public:
    FolderTransport(std::string folder, bool is_written) {
        work_->folder = std::move(folder);
        work_->is_written = is_written;
        for (std::size_t count = 0; count < folder_threads; ++count) {
            os::start_thread([work = work_] { work->serve(); }).detach();
        }
    }
    FolderTransport(const FolderTransport&) = delete;
    FolderTransport& operator=(const FolderTransport&) = delete;
    ~FolderTransport() override {
        const std::scoped_lock locks(work_->reply_lock, work_->lock);
        work_->has_ended = true;
        work_->changed.notify_all();
    }

    void start(Request request) override {
        const std::scoped_lock lock(work_->lock);
        work_->queue.push_back(std::move(request));
        work_->changed.notify_one();
    }
    [[nodiscard]] std::size_t width() const override { return folder_threads; }
    [[nodiscard]] std::uint64_t bytes_moved() const override { return work_->moved; }

private:
    std::shared_ptr<FolderWork> work_ = std::make_shared<FolderWork>();
};

}  // namespace

std::unique_ptr<Transport> folder_transport(std::string folder, bool is_written) {
    return std::make_unique<FolderTransport>(std::move(folder), is_written);
}

}  // namespace pyext::store
