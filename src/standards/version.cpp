#include "standards/version.hpp"

#include <array>
#include <span>
#include <tuple>

#include "standards/scanner.hpp"

namespace pyext::standards {
namespace {

struct Spelling {
    std::string_view written;
    std::string_view normal;
};

// A spelling comes before those that are a prefix of it.
constexpr auto pre_spellings = std::to_array<Spelling>({{"alpha", "a"},
                                                        {"a", "a"},
                                                        {"beta", "b"},
                                                        {"b", "b"},
                                                        {"preview", "rc"},
                                                        {"pre", "rc"},
                                                        {"c", "rc"},
                                                        {"rc", "rc"}});
constexpr auto post_spellings =
    std::to_array<Spelling>({{"post", "post"}, {"rev", "post"}, {"r", "post"}});
constexpr auto dev_spellings = std::to_array<Spelling>({{"dev", "dev"}});
constexpr std::string_view version_separators = "-_.";

/// Consumes one of `separators` and the run of accepted characters after it, or nothing.
std::string_view scan_after(Scanner& scanner, std::string_view separators, bool (*accepts)(char)) {
    Scanner ahead = scanner;
    if (!ahead.take_one_of(separators)) {
        return {};
    }
    const auto run = ahead.take_while(accepts);
    if (!run.empty()) {
        scanner = ahead;
    }
    return run;
}

std::optional<PreRelease> scan_label(Scanner& scanner, std::span<const Spelling> spellings) {
    Scanner ahead = scanner;
    ahead.take_one_of(version_separators);
    for (const auto& spelling : spellings) {
        if (!ahead.take_any_case(spelling.written)) {
            continue;
        }
        ahead.take_one_of(version_separators);
        const Number number(ahead.take_while(text::is_digit));
        scanner = ahead;
        return PreRelease{std::string(spelling.normal), number};
    }
    return std::nullopt;
}

std::optional<Number> scan_post(Scanner& scanner) {
    if (const auto digits = scan_after(scanner, "-", text::is_digit); !digits.empty()) {
        return Number(digits);
    }
    if (const auto label = scan_label(scanner, post_spellings)) {
        return label->number;
    }
    return std::nullopt;
}

bool is_numeric(std::string_view segment) { return std::ranges::all_of(segment, text::is_digit); }

Strings scan_local(Scanner& scanner) {
    Strings segments;
    for (auto segment = scan_after(scanner, "+", text::is_alnum); !segment.empty();
         segment = scan_after(scanner, version_separators, text::is_alnum)) {
        segments.push_back(is_numeric(segment) ? Number(segment).str() : text::lower(segment));
    }
    return segments;
}

std::strong_ordering compare_local_segments(const std::string& left, const std::string& right) {
    if (is_numeric(left) != is_numeric(right)) {
        return is_numeric(left) <=> is_numeric(right);
    }
    return is_numeric(left) ? Number(left) <=> Number(right) : left <=> right;
}

/// Orders the versions of one release: 1.dev0, then 1a0, then 1 and its post-releases.
auto suffix_key(const Version& version) {
    enum class Stage { development, pre_release, final };
    Stage stage = version.pre ? Stage::pre_release : Stage::final;
    if (!version.pre && !version.post && version.dev) {
        stage = Stage::development;
    }
    return std::make_tuple(stage, version.pre, version.post, !version.dev, version.dev);
}

}  // namespace

Number::Number(std::string_view digits) {
    const std::size_t first = digits.find_first_not_of('0');
    digits_ = first == std::string_view::npos ? "0" : digits.substr(first);
}

std::strong_ordering Number::operator<=>(const Number& other) const {
    if (digits_.size() != other.digits_.size()) {
        return digits_.size() <=> other.digits_.size();
    }
    return digits_ <=> other.digits_;
}

std::optional<Version> Version::scan(Scanner& scanner) {
    Scanner ahead = scanner;
    ahead.take_any_case("v");
    Version version;
    auto digits = ahead.take_while(text::is_digit);
    if (digits.empty()) {
        return std::nullopt;
    }
    if (const auto first = scan_after(ahead, "!", text::is_digit); !first.empty()) {
        version.epoch = Number(digits);
        digits = first;
    }
    for (; !digits.empty(); digits = scan_after(ahead, ".", text::is_digit)) {
        version.release.emplace_back(digits);
    }
    version.pre = scan_label(ahead, pre_spellings);
    version.post = scan_post(ahead);
    if (const auto label = scan_label(ahead, dev_spellings)) {
        version.dev = label->number;
    }
    version.local = scan_local(ahead);
    scanner = ahead;
    return version;
}

std::optional<Version> Version::try_parse(std::string_view text) {
    Scanner scanner("version", text::strip(text));
    auto version = scan(scanner);
    return scanner.at_end() ? version : std::nullopt;
}

Version Version::parse(std::string_view text) {
    if (auto version = try_parse(text)) {
        return *std::move(version);
    }
    reject("version", text,
           "PEP 440 asks for a form such as 1.2, 1.2rc1, 1.2.post1, 1.2.dev1 or 1.2+label");
}

std::string Version::str() const {
    std::string text = epoch.is_zero() ? "" : epoch.str() + "!";
    for (std::size_t i = 0; i < release.size(); ++i) {
        text += (i == 0 ? "" : ".") + release[i].str();
    }
    if (pre) {
        text += pre->phase + pre->number.str();
    }
    if (post) {
        text += ".post" + post->str();
    }
    if (dev) {
        text += ".dev" + dev->str();
    }
    for (std::size_t i = 0; i < local.size(); ++i) {
        text += (i == 0 ? "+" : ".") + local[i];
    }
    return text;
}

std::string Version::key() const {
    Version trimmed = *this;
    while (trimmed.release.size() > 1 && trimmed.release.back().is_zero()) {
        trimmed.release.pop_back();
    }
    return trimmed.str();
}

Version Version::public_part() const { return {epoch, release, pre, post, dev, {}}; }

Version Version::base() const { return {epoch, release, {}, {}, {}, {}}; }

Number Version::release_at(std::size_t index) const {
    return index < release.size() ? release[index] : Number();
}

std::weak_ordering Version::operator<=>(const Version& other) const {
    if (epoch != other.epoch) {
        return epoch <=> other.epoch;
    }
    for (std::size_t i = 0; i < std::max(release.size(), other.release.size()); ++i) {
        if (const auto order = release_at(i) <=> other.release_at(i); std::is_neq(order)) {
            return order;
        }
    }
    if (const auto order = suffix_key(*this) <=> suffix_key(other); std::is_neq(order)) {
        return order;
    }
    return std::lexicographical_compare_three_way(local.begin(), local.end(), other.local.begin(),
                                                  other.local.end(), compare_local_segments);
}

}  // namespace pyext::standards
