#pragma once

#include "store/remote/libcurl.hpp"
#include "store/remote/transport.hpp"

namespace pyext::store {

/// One GET or PUT, as an easy handle of libcurl.
class HttpTransfer {
public:
    /// All but the request must outlast it. It adds to `moved` as bytes go either way.
    HttpTransfer(const Libcurl& curl, const Endpoint& endpoint, Request request,
                 std::atomic<std::uint64_t>& moved);
    HttpTransfer(const HttpTransfer&) = delete;
    HttpTransfer& operator=(const HttpTransfer&) = delete;
    ~HttpTransfer();

    [[nodiscard]] CURL* handle() const { return handle_; }
    /// It has ended with `code`.
    void reply(CURLcode code);

private:
    template <typename Value>
    void set(CURLoption option, Value value) const {
        curl_->easy_setopt(handle_, option, value);
    }
    void set_text(CURLoption option, const std::string& value) const;
    void add_header(const std::string& line);
    void secure(const Endpoint& endpoint);
    [[nodiscard]] long status() const;
    [[nodiscard]] bool receive(std::string_view bytes);
    [[nodiscard]] Reply outcome(CURLcode code);

    const Libcurl* curl_;
    Request request_;
    std::atomic<std::uint64_t>* moved_;
    CURL* handle_;
    curl_slist* headers_ = nullptr;
    std::string received_;
    curl_off_t sent_ = 0;
    bool was_cut_off_ = false;
};

}  // namespace pyext::store
