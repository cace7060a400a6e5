#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "archive/deflate.hpp"
#include "store/store.hpp"

/// Once a build's compiles and links are reused, deflating its compiled modules is most of what is
/// left.
namespace pyext::archive {

/// Whether a member is a compiled module, of a size that is worth a look-up and room.
[[nodiscard]] bool is_module_worth_keeping(std::string_view name, std::uint64_t size);

/// `deflate_piece` through `cache`, unless that is null. The bytes are the same either way.
[[nodiscard]] std::string deflate_module_piece(std::string_view plain, int level, Ending ending,
                                               store::Store* cache);

}  // namespace pyext::archive
