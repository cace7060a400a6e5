#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>

#include "store/remote/endpoint.hpp"

namespace pyext::store {

struct Reply {
    enum class Status : std::uint8_t {
        done,
        missing,
        denied,   ///< To a reader. A bucket also says so of a missing object, unless one may list
                  ///< it.
        rubbish,  ///< Too large, or no object of pyext's.
        failed,
    };
    Status status = Status::failed;
    std::string bytes{};    ///< The object, or why it failed.
    bool may_pass = false;  ///< The failure is of a kind that a second try can get past.
    double pause = 0;       ///< Seconds to leave before that try.
};

struct Request {
    std::string name{};
    /// To put; null to get.
    std::shared_ptr<const std::string> content{};
    std::size_t largest = 0;  ///< Of what is got.
    double not_before = 0;    ///< On the monotonic clock. Only a server's transport waits for it.
    /// Called once, on the transport's thread, unless the transport is destroyed first.
    std::function<void(Reply)> on_reply{};
};

/// Gets and puts whole objects by name, on threads of its own. Destroying it abandons the requests
/// that are under way. Thread-safe.
class Transport {
public:
    Transport() = default;
    Transport(const Transport&) = delete;
    Transport& operator=(const Transport&) = delete;
    virtual ~Transport() = default;

    virtual void start(Request request) = 0;
    /// How many requests are worth having under way.
    [[nodiscard]] virtual std::size_t width() const = 0;
    /// The bytes of objects that have gone either way.
    [[nodiscard]] virtual std::uint64_t bytes_moved() const = 0;
};

/// Opens libcurl. Throws `ErrorKind::platform` if it is absent.
[[nodiscard]] std::unique_ptr<Transport> http_transport(Endpoint endpoint);
[[nodiscard]] std::unique_ptr<Transport> folder_transport(std::string folder, bool is_written);

}  // namespace pyext::store
