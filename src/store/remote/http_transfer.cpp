#include "store/remote/http_transfer.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "store/remote/format.hpp"
#include "store/remote/s3_signature.hpp"

namespace pyext::store {
namespace {

constexpr std::size_t largest_error_page = std::size_t{64} << 10U;
/// In seconds. `Retry-After` counts whole ones, which is more than a build waits in all.
constexpr double busy_server_pause = 0.2;

bool is_success(long status) { return status >= 200 && status < 300; }

/// Such as "NoSuchBucket". The rest of the page may repeat the request, with its credentials.
std::string s3_error_code(std::string_view page) {
    const std::string_view code =
        text::partition(text::partition(page, "<Code>").after, "<").before;
    return code.size() < 40 && std::ranges::all_of(code, text::is_alpha) ? std::string(code) : "";
}

}  // namespace

HttpTransfer::HttpTransfer(const Libcurl& curl, const Endpoint& endpoint, Request request,
                           std::atomic<std::uint64_t>& moved)
    : curl_(&curl), request_(std::move(request)), moved_(&moved), handle_(curl.easy_init()) {
    set_text(CURLOPT_URL, endpoint.url + request_.name);
    set(CURLOPT_USERAGENT, "pyext/" PYEXT_VERSION);
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_PIPEWAIT, endpoint.url.starts_with("https:") ? 1L : 0L);
    // Even if empty, or libcurl would read the variables, which the script may be changing.
    set(CURLOPT_PROXY, endpoint.proxy.c_str());
    set(CURLOPT_NOPROXY, endpoint.no_proxy.c_str());
    set(
        CURLOPT_SOCKOPTFUNCTION, +[](void*, curl_socket_t socket, curlsocktype) {
            ::fcntl(socket, F_SETFD, FD_CLOEXEC);
            return CURL_SOCKOPT_OK;
        });
    set(CURLOPT_WRITEDATA, this);
    set(
        CURLOPT_WRITEFUNCTION, +[](char* bytes, std::size_t, std::size_t size, void* self) {
            return static_cast<HttpTransfer*>(self)->receive({bytes, size}) ? size : std::size_t{0};
        });
    if (request_.content) {
        set(CURLOPT_CUSTOMREQUEST, "PUT");
        set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.content->size()));
        set(CURLOPT_POSTFIELDS, request_.content->data());
        add_header("Content-Type: application/octet-stream");
        set(CURLOPT_EXPECT_100_TIMEOUT_MS, 200L);
        set(CURLOPT_NOPROGRESS, 0L);
        set(CURLOPT_XFERINFODATA, this);
        set(
            CURLOPT_XFERINFOFUNCTION,
            +[](void* data, curl_off_t, curl_off_t, curl_off_t, curl_off_t sent) {
                auto& self = *static_cast<HttpTransfer*>(data);
                *self.moved_ += static_cast<std::uint64_t>(std::max(sent, self.sent_) - self.sent_);
                self.sent_ = std::max(sent, self.sent_);
                return 0;
            });
    }
    secure(endpoint);
    set(CURLOPT_HTTPHEADER, headers_);
}

HttpTransfer::~HttpTransfer() {
    curl_->easy_cleanup(handle_);
    curl_->slist_free_all(headers_);
}

void HttpTransfer::set_text(CURLoption option, const std::string& value) const {
    if (!value.empty()) {
        set(option, value.c_str());
    }
}

void HttpTransfer::add_header(const std::string& line) {
    headers_ = curl_->slist_append(headers_, line.c_str());
}

void HttpTransfer::secure(const Endpoint& endpoint) {
    for (const std::string& line : endpoint.headers) {
        add_header(line);
    }
    if (!endpoint.netrc_file.empty()) {
        set(CURLOPT_NETRC, static_cast<long>(CURL_NETRC_OPTIONAL));
        set_text(CURLOPT_NETRC_FILE, endpoint.netrc_file);
    }
    if (!endpoint.access_key.empty()) {
        set(CURLOPT_PATH_AS_IS, 1L);
        for (const std::string& line : s3_headers(endpoint, request_, std::time(nullptr))) {
            add_header(line);
        }
    }
    set_text(CURLOPT_CAINFO, endpoint.authorities_file);
    set_text(CURLOPT_CAPATH, endpoint.authorities_folder);
    // With a folder beside it, libcurl would parse the file anew for each connection.
    char* usual_file = nullptr;
    curl_->easy_getinfo(handle_, CURLINFO_CAINFO, &usual_file);
    if (endpoint.authorities_folder.empty() &&
        (usual_file != nullptr || !endpoint.authorities_file.empty())) {
        set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    }
}

long HttpTransfer::status() const {
    long status = 0;
    curl_->easy_getinfo(handle_, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

bool HttpTransfer::receive(std::string_view bytes) try {
    received_ += bytes;
    if (request_.content || !is_success(status())) {
        was_cut_off_ = received_.size() > largest_error_page;
    } else {
        was_cut_off_ = received_.size() > request_.largest ||
                       !(received_.starts_with(object_tag) || object_tag.starts_with(received_));
        // Any server can stream what starts like an index; an output was named by a sound one.
        *moved_ += request_.largest == largest_index ? 0 : bytes.size();
    }
    return !was_cut_off_;
} catch (const std::bad_alloc&) {
    return false;
}

Reply HttpTransfer::outcome(CURLcode code) {
    using Status = Reply::Status;
    if (code != CURLE_OK && !was_cut_off_) {
        // libcurl's longer text may quote the URL.
        return {Status::failed, curl_->easy_strerror(code),
                code == CURLE_GOT_NOTHING || code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR};
    }
    const long answer = status();
    if (is_success(answer) && !request_.content && received_.size() > request_.largest) {
        return {Status::failed, "an answer is too large"};
    }
    if (is_success(answer)) {
        *moved_ += request_.largest == largest_index && !was_cut_off_ ? received_.size() : 0;
        return {was_cut_off_ && !request_.content ? Status::rubbish : Status::done,
                std::move(received_)};
    }
    const std::string detail = s3_error_code(received_);
    std::string why(text::rstrip(fmt::format("HTTP {} {}", answer, detail)));
    if (!request_.content && answer == 404 && detail != "NoSuchBucket") {
        return {Status::missing};
    }
    // A CDN in front of a bucket may put its own page in the place of S3's.
    if (!request_.content && answer == 403 && (detail.empty() || detail == "AccessDenied")) {
        return {Status::denied, std::move(why)};
    }
    const bool is_busy = answer == 429;
    return {Status::failed, std::move(why),
            is_busy || answer == 500 || (answer >= 502 && answer <= 504),
            is_busy ? busy_server_pause : 0};
}

void HttpTransfer::reply(CURLcode code) { request_.on_reply(outcome(code)); }

}  // namespace pyext::store
