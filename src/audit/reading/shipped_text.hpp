#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace pyext::audit {

/// Tells executed text that a file of the project holds, as in `exec(open(NAME).read())`, from text
/// that the script has worked out.
class ShippedText {
public:
    void note_opened(const std::string& file) { files_.try_emplace(file); }
    void note_literal(std::string_view literal);

    /// White space aside. Lines that were picked from a file and joined count too.
    [[nodiscard]] bool holds(std::string_view code);

    /// The file whose whole text this is, if `holds` has just found it in one.
    [[nodiscard]] std::optional<std::string> file_of(std::string_view code) const;

private:
    [[nodiscard]] bool holds_whole(const std::string& dense);

    std::map<std::string, std::optional<std::string>> files_;
    std::string literals_;
};

}  // namespace pyext::audit
