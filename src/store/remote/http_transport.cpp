#include <sys/eventfd.h>

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "os/clock.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"
#include "os/machine.hpp"
#include "os/threads.hpp"
#include "os/url.hpp"
#include "store/remote/http_transfer.hpp"

namespace pyext::store {
namespace {

/// At 30 ms a request, these bring entries faster than a build can check them.
constexpr std::uint64_t most_connections = 64;

/// One thread drives all transfers, over connections that are kept.
class HttpTransport final : public Transport {
public:
    explicit HttpTransport(Endpoint endpoint)
        : endpoint_(std::move(endpoint)),
          width_(std::clamp<std::uint64_t>(os::spare_descriptors() / 8, 1, most_connections)) {
        if (!text::is_among(Url(endpoint_.url).scheme, {"http", "https"})) {
            throw Error(ErrorKind::platform, "the endpoint must start with http:// or https://");
        }
        if (!wake_.is_open() || curl_.global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
            throw Error(ErrorKind::platform, "libcurl could not start");
        }
        thread_ = os::start_thread([this] { serve(); });
    }
    HttpTransport(const HttpTransport&) = delete;
    HttpTransport& operator=(const HttpTransport&) = delete;
    ~HttpTransport() override {
        has_ended_ = true;
        ::eventfd_write(wake_.get(), 1);
        thread_.join();
    }

    void start(Request request) override {
        const std::scoped_lock lock(lock_);
        queue_.push_back(std::move(request));
        ::eventfd_write(wake_.get(), 1);
    }
    [[nodiscard]] std::size_t width() const override { return width_; }
    [[nodiscard]] std::uint64_t bytes_moved() const override { return moved_; }

private:
    using Transfers = std::map<CURL*, std::unique_ptr<HttpTransfer>>;

    void serve() {
        CURLM* const multi = curl_.multi_init();
        curl_.multi_setopt(multi, CURLMOPT_MAXCONNECTS, static_cast<long>(width_));
        Transfers transfers;
        while (!has_ended_) {
            admit(multi, transfers);
            int count = 0;
            curl_.multi_perform(multi, &count);
            while (const CURLMsg* const message = curl_.multi_info_read(multi, &count)) {
                const CURLcode code = message->data.result;
                const auto ended = transfers.extract(message->easy_handle);
                curl_.multi_remove_handle(multi, ended.key());
                ended.mapped()->reply(code);
            }
            curl_waitfd woken{.fd = wake_.get(), .events = CURL_WAIT_POLLIN, .revents = 0};
            curl_.multi_wait(multi, &woken, 1, held_.empty() ? 1000 : 10, nullptr);
        }
        if (transfers.empty()) {
            curl_.multi_cleanup(multi);
        }
        // Otherwise all is left as it is: libcurl would wait for a name server to answer.
        for (auto& [handle, transfer] : transfers) {
            [[maybe_unused]] const HttpTransfer* const abandoned = transfer.release();
        }
    }

    void admit(CURLM* multi, Transfers& transfers) {
        eventfd_t ignored = 0;
        ::eventfd_read(wake_.get(), &ignored);
        std::vector<Request> requests = std::exchange(held_, {});
        {
            const std::scoped_lock lock(lock_);
            std::ranges::move(std::exchange(queue_, {}), std::back_inserter(requests));
        }
        for (Request& request : requests) {
            if (request.not_before > os::monotonic_seconds()) {
                held_.push_back(std::move(request));
                continue;
            }
            auto transfer =
                std::make_unique<HttpTransfer>(curl_, endpoint_, std::move(request), moved_);
            CURL* const handle = transfer->handle();
            if (curl_.multi_add_handle(multi, handle) == CURLM_OK) {
                transfers[handle] = std::move(transfer);
            } else {
                transfer->reply(CURLE_FAILED_INIT);
            }
        }
    }

    Libcurl curl_;
    Endpoint endpoint_;
    std::size_t width_;
    os::Descriptor wake_{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
    std::atomic<std::uint64_t> moved_ = 0;
    std::atomic<bool> has_ended_ = false;
    std::mutex lock_;
    std::vector<Request> queue_;
    std::vector<Request> held_;  ///< Not yet due. Only the thread uses it.
    std::thread thread_;
};

}  // namespace

std::unique_ptr<Transport> http_transport(Endpoint endpoint) {
    return std::make_unique<HttpTransport>(std::move(endpoint));
}

}  // namespace pyext::store
