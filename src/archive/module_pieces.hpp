#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "archive/deflate.hpp"
#include "store/local_store.hpp"

namespace pyext::archive {

/// Deflates the pieces of compiled modules, through the cache: once their compiles and links are
/// reused, that is most of what is left of a build. Thread-safe.
class ModulePieces {
public:
    /// Uses the cache that the environment names, if it is on.
    ModulePieces();

    /// Whether a member is a compiled module, of a size that is worth a look-up and room.
    [[nodiscard]] static bool covers(std::string_view name, std::uint64_t size);

    /// The bytes are the same with and without the cache.
    [[nodiscard]] std::string deflate(std::string_view plain, int level, Ending ending) const;

private:
    std::optional<exec::StoreFiles> cache_;
};

}  // namespace pyext::archive
