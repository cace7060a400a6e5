#include "store/encoding.hpp"

#include <algorithm>

#include "store/digest.hpp"

namespace pyext::store {
namespace {

// A number is written seven bits to a byte, lowest first; the eighth bit says that more follow.
constexpr unsigned bits_per_byte = 7;
constexpr std::uint64_t more_follows = 1U << bits_per_byte;
constexpr double microseconds_per_second = 1e6;

}  // namespace

void Encoder::number(std::uint64_t value) {
    for (; value >= more_follows; value >>= bits_per_byte) {
        bytes_ += static_cast<char>(value | more_follows);
    }
    bytes_ += static_cast<char>(value);
}

void Encoder::seconds(double value) {
    constexpr double longest = 1e12;
    number(static_cast<std::uint64_t>(std::clamp(value, 0.0, longest) * microseconds_per_second));
}

void Encoder::text(std::string_view value) {
    number(value.size());
    bytes_ += value;
}

void Encoder::texts(const Strings& values) {
    number(values.size());
    for (const std::string& value : values) {
        text(value);
    }
}

std::string Encoder::seal() && {
    bytes_ += digest_of(bytes_);
    return std::move(bytes_);
}

Decoder::Decoder(std::string_view tag, std::string_view sealed) {
    const std::string_view body = sealed.substr(0, sealed.size() - digest_length);
    if (sealed.size() >= tag.size() + digest_length && body.starts_with(tag) &&
        sealed.ends_with(digest_of(body))) {
        rest_ = body.substr(tag.size());
    } else {
        give_up();
    }
}

void Decoder::give_up() {
    is_damaged_ = true;
    rest_ = {};
}

std::uint64_t Decoder::number() {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += bits_per_byte) {
        const auto byte = static_cast<unsigned char>(rest_.front());
        rest_.remove_prefix(1);
        value |= (byte & (more_follows - 1)) << shift;
        if (byte < more_follows) {
            return value;
        }
    }
    give_up();
    return 0;
}

std::uint64_t Decoder::number_up_to(std::uint64_t largest) {
    const std::uint64_t value = number();
    if (value > largest) {
        give_up();
        return 0;
    }
    return value;
}

double Decoder::seconds() { return static_cast<double>(number()) / microseconds_per_second; }

std::string Decoder::text() {
    const std::uint64_t size = number();
    if (size > rest_.size()) {
        give_up();
        return {};
    }
    std::string value(rest_.substr(0, size));
    rest_.remove_prefix(size);
    return value;
}

Strings Decoder::texts() {
    Strings values(count());
    std::ranges::generate(values, [this] { return text(); });
    return values;
}

}  // namespace pyext::store
