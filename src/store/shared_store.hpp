#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "os/text.hpp"

namespace pyext::store {

/// Compressed bytes. Small ones travel with their entry; others are an object of their own.
struct Packed {
    std::uint64_t size = 0;  ///< When unpacked.
    std::string bytes{};
    std::string object{};  ///< The SHA-256 that names it, if it is an object of its own.
};

/// One variant of a key, as a shared store has it.
struct SharedEntry {
    std::string name{};  ///< Tells it from the key's other variants.
    Packed record{};
    std::vector<Packed> outputs{};

    /// Those of its outputs that are objects of their own.
    [[nodiscard]] Strings objects() const;
};

struct SharedVariants {
    std::vector<SharedEntry> entries{};  ///< The newest first. Only those that are trusted.
    bool has_unsigned = false;
    bool has_damaged = false;
};

/// A result for other machines.
struct Upload {
    std::string key{};
    std::string name{};
    std::string record{};
    Strings files{};    ///< They must stay until the build ends.
    Strings digests{};  ///< Of the files.
    /// It has just been made, so whatever the store has in its place did not serve.
    bool is_new = false;
};

/// The store that machines share, behind the local one. Whatever goes wrong is a miss: nothing here
/// throws, or waits for long. Thread-safe.
class SharedStore {
public:
    SharedStore() = default;
    SharedStore(const SharedStore&) = delete;
    SharedStore& operator=(const SharedStore&) = delete;
    virtual ~SharedStore() = default;

    [[nodiscard]] virtual SharedVariants look_up(const std::string& key) = 0;
    /// The compressed bytes of an output that is an object of its own, checked; else empty.
    [[nodiscard]] virtual std::string download(const std::string& object) = 0;
    /// Returns at once. It does nothing unless the store is to be written.
    virtual void upload(Upload upload) = 0;
    /// The build has used an entry of `key` that has these `objects`, as far as they are known.
    virtual void note_hit(const std::string& key, const Strings& objects) = 0;

    /// Stands for the keys whose signatures are accepted; `trusts_anyone` if none is needed.
    [[nodiscard]] virtual std::string trust() = 0;
    [[nodiscard]] virtual bool is_written() = 0;
};

inline constexpr std::string_view trusts_anyone = "anyone";

}  // namespace pyext::store
