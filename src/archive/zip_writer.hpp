#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "archive/deflate.hpp"
#include "archive/reproducible.hpp"
#include "archive/zip_member.hpp"
#include "os/machine.hpp"
#include "store/store.hpp"

namespace pyext::archive {

struct ZipOptions {
    /// Throws `ErrorKind::usage` for an invalid level.
    [[nodiscard]] static ZipOptions of(const settings::Settings& settings, store::Store* cache);

    int level = default_level;                ///< 0 stores.
    int module_level = default_module_level;  ///< For compiled modules, unless `level` is 0.
    std::int64_t time = archive_time();
    unsigned threads = os::usable_cores();
    store::Store* cache = nullptr;  ///< For compiled modules; see `deflate_module_piece`.
    /// Called often, on the caller's thread. It can throw to abandon the archive.
    std::function<void()> checkpoint{};
};

/// A last member that describes the others.
struct ZipIndex {
    std::string name;
    std::function<std::string(const std::vector<MemberSummary>&)> render;
};

/// Writes the members in the order given, reading each once. The archive's bytes depend only on
/// their names, contents and execute bits, and on the level and time. It appears whole or not at
/// all, and needs little memory whatever its size.
void write_zip(const std::string& path, const std::vector<ZipMember>& members,
               const ZipOptions& options = {}, const std::optional<ZipIndex>& index = std::nullopt);

/// Whether writing loads the system's libzip, and with it the system's OpenSSL.
[[nodiscard]] bool loads_libzip();

}  // namespace pyext::archive
