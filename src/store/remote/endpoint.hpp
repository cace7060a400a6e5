#pragma once

#include <string>

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::store {

/// How to reach an HTTP or S3 server. It holds secrets, and must not be printed.
struct Endpoint {
    std::string url{};  ///< An object's name is appended.
    /// S3's region; empty for plain HTTP.
    std::string region{};
    std::string access_key{};
    std::string secret_key{};
    std::string session_token{};
    Strings headers{};
    std::string netrc_file{};
    std::string authorities_file{};
    std::string authorities_folder{};
    std::string proxy{};
    std::string no_proxy{};

    /// `location` is an `http`, `https` or `s3` URL. Credentials come from it, from `variables` and
    /// from files, and never from the network. Throws if AWS_PROFILE has none that can be used.
    [[nodiscard]] static Endpoint of(const std::string& location, const os::Environment& variables);
};

}  // namespace pyext::store
