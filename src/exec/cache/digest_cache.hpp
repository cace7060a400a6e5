#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <string>
#include <utility>

#include "os/files.hpp"
#include "store/store.hpp"
#include "toolchain/program_kind.hpp"

namespace pyext::exec {

struct Content {
    std::string digest{};  ///< Empty if the file cannot be read, or changed while it was.
    /// While a file has this status, it has that digest. Blank if the file is too fresh to tell.
    os::FileStatus status{};
};

/// Reads each file once for as long as its status stays the same. Thread-safe.
class DigestCache {
public:
    /// Digests of large, old files, which is to say of compilers, are also kept in `store`.
    explicit DigestCache(store::Store* store = nullptr) : store_(store) {}

    /// `status` is the file's present one.
    [[nodiscard]] Content content_of(const std::string& path, const os::FileStatus& status);
    /// What the executable at `path` is, remembered in the same way.
    [[nodiscard]] toolchain::ProgramKind kind_of(const std::string& path);

private:
    store::Store* store_;
    std::mutex lock_;
    std::mutex recognising_;  ///< Jobs that start together ask about the same compiler.
    std::map<std::pair<std::uint64_t, std::uint64_t>, Content> known_;
    std::map<std::string, toolchain::ProgramKind> kinds_;  ///< By digest.
};

}  // namespace pyext::exec
