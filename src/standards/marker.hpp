#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>

/// PEP 508 environment markers.
namespace pyext::standards {

class Scanner;
struct MarkerNode;

using MarkerEnvironment = std::map<std::string, std::string, std::less<>>;

/// The variables that describe an interpreter and its machine, in their normal spelling.
std::span<const std::string_view> environment_variables();

class Marker {
public:
    static constexpr int max_nesting = 100;

    /// Both throw `Error`.
    static Marker parse(std::string_view text);
    static Marker scan(Scanner& scanner);

    /// The text that goes into metadata: single spaces, double quotes, no parentheses around a lone
    /// comparison.
    [[nodiscard]] std::string str() const;

    /// A missing `extra` is empty. Throws `Error` for another missing variable, and for `~=`
    /// between plain texts.
    [[nodiscard]] bool evaluate(const MarkerEnvironment& environment) const;

private:
    explicit Marker(std::shared_ptr<const MarkerNode> root) : root_(std::move(root)) {}

    std::shared_ptr<const MarkerNode> root_;
};

}  // namespace pyext::standards
