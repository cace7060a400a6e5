#pragma once

#include <string>
#include <string_view>

namespace pyext::os {

/// The 20 bytes of the digest. Only for formats that prescribe it, such as Git's index.
[[nodiscard]] std::string sha1(std::string_view bytes);

/// Whether this and SHA-256 open the system's libcrypto, since there was no static one to link.
[[nodiscard]] bool hashes_with_shared_library();

}  // namespace pyext::os
