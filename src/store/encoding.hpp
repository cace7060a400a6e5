#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/text.hpp"

/// The form of every stored record: a tag that names its kind and version, then numbers and
/// length-prefixed texts, then a checksum of all that.
namespace pyext::store {

class Encoder {
public:
    explicit Encoder(std::string_view tag) : bytes_(tag) {}

    void number(std::uint64_t value);
    void seconds(double value);
    void text(std::string_view value);
    void texts(const Strings& values);
    [[nodiscard]] std::string seal() &&;

private:
    std::string bytes_;
};

/// Reading damaged bytes is safe and gives empty values; ask `is_sound` afterwards.
class Decoder {
public:
    Decoder(std::string_view tag, std::string_view sealed);

    [[nodiscard]] std::uint64_t number();
    /// A number that must not exceed `largest`.
    [[nodiscard]] std::uint64_t number_up_to(std::uint64_t largest);
    /// How many items follow, which cannot be more than the bytes that do.
    [[nodiscard]] std::size_t count() { return number_up_to(rest_.size()); }
    [[nodiscard]] double seconds();
    [[nodiscard]] std::string text();
    [[nodiscard]] Strings texts();

    /// Whether the tag and the checksum were right, and exactly the whole record has been read.
    [[nodiscard]] bool is_sound() const { return !is_damaged_ && rest_.empty(); }

private:
    void give_up();

    std::string_view rest_;
    bool is_damaged_ = false;
};

}  // namespace pyext::store
