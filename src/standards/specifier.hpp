#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "standards/version.hpp"

/// PEP 440 version specifiers. They keep the author's spelling of each version, because metadata
/// does.
namespace pyext::standards {

/// Consumes a comparison operator such as ">=", or nothing.
std::string_view scan_comparison(Scanner& scanner);

/// One clause, such as ">=1.2" or "!=1.3.*".
class Specifier {
public:
    /// Throws `Error` unless `text` is one clause.
    static Specifier parse(std::string_view text);
    static std::optional<Specifier> try_parse(std::string_view text);

    /// Consumes the clause at the cursor, or nothing.
    static std::optional<Specifier> scan(Scanner& scanner);

    [[nodiscard]] const std::string& comparison() const { return comparison_; }
    [[nodiscard]] const std::string& operand() const { return operand_; }
    [[nodiscard]] std::string str() const { return comparison_ + operand_; }

    /// A text that clauses of the same meaning share.
    [[nodiscard]] std::string key() const;

    /// Pre-releases count like any other version. A text that is no version can only satisfy "===".
    [[nodiscard]] bool contains(std::string_view candidate) const;

private:
    Specifier() = default;

    [[nodiscard]] bool has_wildcard() const { return operand_.ends_with(".*"); }
    [[nodiscard]] bool equals(const Version& candidate) const;

    std::string comparison_;
    std::string operand_;
    Version version_;
};

/// Clauses separated by commas, all of which must hold.
class SpecifierSet {
public:
    /// Throws `Error`. Of several clauses with the same meaning, the first is kept.
    static SpecifierSet parse(std::string_view text);

    /// Sorted by their text.
    [[nodiscard]] const std::vector<Specifier>& clauses() const { return clauses_; }
    [[nodiscard]] std::string str() const;
    [[nodiscard]] bool contains(std::string_view candidate) const;

private:
    std::vector<Specifier> clauses_;
};

}  // namespace pyext::standards
