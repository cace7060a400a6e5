#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "exec/command/action.hpp"

namespace pyext::exec {

/// The folders whose names `--portable-paths` keeps out of compiled code and out of the cache.
/// Without that option there are none, and every text passes through unchanged.
class PrefixMap {
public:
    struct Root {
        std::string folder;
        std::string_view replacement;  ///< What compiled code calls it.
        std::string token;             ///< What the cache calls it.
    };

    explicit PrefixMap(const Context& context);

    /// A folder comes before those inside it, since a compiler heeds the last map that matches.
    [[nodiscard]] const std::vector<Root>& all() const { return roots_; }
    [[nodiscard]] Strings folders() const;

    /// Puts a token for each mention of a root as a whole folder name.
    [[nodiscard]] std::string hide(std::string text) const;
    [[nodiscard]] std::string reveal(std::string text) const;
    [[nodiscard]] bool is_mentioned_in(std::string_view text) const;

private:
    std::vector<Root> roots_;
};

/// The folders of a Python's build environment: its venv, and pip's isolated overlay.
[[nodiscard]] Strings environment_folders(const std::string& prefix, const std::string& base_prefix,
                                          const Strings& import_path);

/// For people: what `reveal` has left, since this build has fewer roots than the one that hid them.
[[nodiscard]] std::string without_tokens(std::string_view text);

}  // namespace pyext::exec
