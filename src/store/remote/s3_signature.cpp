#include "store/remote/s3_signature.hpp"

#include <fmt/chrono.h>

#include <map>

#include "os/sha256.hpp"
#include "os/url.hpp"
#include "store/remote/format.hpp"

namespace pyext::store {
namespace {

std::string digest_bytes(const os::Digest& digest) { return {digest.begin(), digest.end()}; }

/// RFC 2104.
os::Digest hmac_sha256(const std::string& key, const std::string& message) {
    constexpr std::size_t block_size = 64;
    const auto padded = [&](char mask) {
        std::string block = key.size() > block_size ? digest_bytes(os::sha256(key)) : key;
        block.resize(block_size);
        for (char& byte : block) {
            byte = static_cast<char>(byte ^ mask);
        }
        return block;
    };
    return os::sha256(padded(0x5c) + digest_bytes(os::sha256(padded(0x36) + message)));
}

}  // namespace

Strings s3_headers(const Endpoint& endpoint, const Request& request, std::time_t now) {
    const Url url(endpoint.url + request.name);
    const std::string time = fmt::format("{:%Y%m%dT%H%M%SZ}", fmt::gmtime(now));
    const std::string content = sha256_hex(request.content ? *request.content : std::string_view());
    std::map<std::string, std::string> headers = {
        {"host", url.authority.substr(url.authority.rfind('@') + 1)},
        {"x-amz-content-sha256", content},
        {"x-amz-date", time}};
    if (!endpoint.session_token.empty()) {
        headers["x-amz-security-token"] = endpoint.session_token;
    }
    Strings lines;
    Strings names;
    std::string listed;
    for (const auto& [name, value] : headers) {
        lines.push_back(fmt::format("{}: {}", name, value));
        listed += fmt::format("{}:{}\n", name, value);
        names.push_back(name);
    }
    const std::string canonical =
        fmt::format("{}\n{}\n\n{}\n{}\n{}", request.content ? "PUT" : "GET", url.path, listed,
                    text::join(names, ";"), content);

    const Strings scope = {time.substr(0, time.find('T')), endpoint.region, "s3", "aws4_request"};
    std::string key = "AWS4" + endpoint.secret_key;
    for (const std::string& part : scope) {
        key = digest_bytes(hmac_sha256(key, part));
    }
    const os::Digest signature =
        hmac_sha256(key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time, text::join(scope, "/"),
                                     sha256_hex(canonical)));
    lines.push_back(fmt::format(
        "Authorization: AWS4-HMAC-SHA256 Credential={}/{}, SignedHeaders={}, Signature={}",
        endpoint.access_key, text::join(scope, "/"), text::join(names, ";"),
        os::to_hex(signature)));
    return lines;
}

}  // namespace pyext::store
