#pragma once

#include <string>
#include <string_view>

namespace pyext::os {

/// The 20 bytes of the digest. Only for formats that prescribe it, such as Git's index.
[[nodiscard]] std::string sha1(std::string_view bytes);

}  // namespace pyext::os
