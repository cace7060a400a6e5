#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "os/text.hpp"

/// PEP 440 versions.
namespace pyext::standards {

class Scanner;

/// A whole number of any size: dates and hashes in versions outgrow 64 bits.
class Number {
public:
    /// No digits at all mean zero.
    explicit Number(std::string_view digits = {});

    [[nodiscard]] const std::string& str() const { return digits_; }
    [[nodiscard]] bool is_zero() const { return digits_ == "0"; }

    bool operator==(const Number&) const = default;
    std::strong_ordering operator<=>(const Number& other) const;

private:
    std::string digits_;
};

struct PreRelease {
    std::string phase;  ///< "a", "b" or "rc", which sort in that order.
    Number number;

    std::strong_ordering operator<=>(const PreRelease&) const = default;
};

/// Compares as PEP 440 orders versions, so 1.0 equals 1.0.0 although their texts differ.
struct Version {
    Number epoch;
    std::vector<Number> release;
    std::optional<PreRelease> pre;
    std::optional<Number> post;
    std::optional<Number> dev;
    Strings local;

    /// Throws `Error` unless `text`, whitespace aside, is one version.
    static Version parse(std::string_view text);
    static std::optional<Version> try_parse(std::string_view text);

    /// Consumes the longest version at the cursor, or nothing.
    static std::optional<Version> scan(Scanner& scanner);

    /// The normal form.
    [[nodiscard]] std::string str() const;

    /// A text that equal versions share: the normal form without trailing zeros in the release.
    [[nodiscard]] std::string key() const;

    [[nodiscard]] bool is_prerelease() const { return pre || dev; }

    /// Without the local label.
    [[nodiscard]] Version public_part() const;

    /// The epoch and release alone.
    [[nodiscard]] Version base() const;

    /// The release's number at `index`, or zero past its end.
    [[nodiscard]] Number release_at(std::size_t index) const;

    std::weak_ordering operator<=>(const Version& other) const;
    bool operator==(const Version& other) const { return std::is_eq(*this <=> other); }
};

}  // namespace pyext::standards
