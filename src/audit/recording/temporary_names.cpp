#include "audit/recording/temporary_names.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::audit {
namespace {

/// A prefix, and the number of random characters that follow it.
constexpr auto random_forms = std::to_array<std::pair<std::string_view, std::size_t>>(
    {{"tmp", 8}, {"tmp.", 10}, {"cmTC_", 5}, {"TryCompile-", 6}});

bool is_in_name(char c) { return text::is_alnum(c) || text::contains("_-.", {&c, 1}); }

/// Without a suffix that is itself random, as in `tmp.Ab3dEf6hIj`.
std::string suffix_of(std::string_view name) {
    constexpr std::size_t longest = 5;
    const std::string suffix = path::extension(name);
    return suffix.size() <= longest ? suffix : "";
}

bool looks_random(std::string_view name) {
    name.remove_suffix(suffix_of(name).size());
    return std::ranges::any_of(random_forms, [&](const auto& form) {
        return name.starts_with(form.first) && name.size() == form.first.size() + form.second;
    });
}

}  // namespace

std::string without_temporary_names(std::string_view text, const TemporaryNames& known) {
    std::string steady;
    while (!text.empty()) {
        const std::string_view name(text.begin(), std::ranges::find_if_not(text, is_in_name));
        if (name.empty()) {
            steady += text.front();
        } else if (steady.ends_with("$TMPDIR/") || known.contains(name) || looks_random(name)) {
            steady += "*" + suffix_of(name);
        } else {
            steady += name;
        }
        text.remove_prefix(std::max<std::size_t>(name.size(), 1));
    }
    return steady;
}

}  // namespace pyext::audit
