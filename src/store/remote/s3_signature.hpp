#pragma once

#include <ctime>

#include "store/remote/transport.hpp"

namespace pyext::store {

/// The header lines that sign `request` with AWS Signature Version 4. libcurl's own signing is not
/// used: before 7.86 it leaves out the port and the session token.
[[nodiscard]] Strings s3_headers(const Endpoint& endpoint, const Request& request, std::time_t now);

}  // namespace pyext::store
