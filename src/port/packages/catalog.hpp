#pragma once

#include <map>
#include <set>

#include "port/packages/context.hpp"
#include "standards/version.hpp"

namespace pyext::port {

/// What the indexes' lists of files show of one release.
struct Release {
    standards::Version version;
    std::string requires_python{};
    bool is_for_python = true;  ///< Whether that allows the target.
    bool is_yanked = true;      ///< In all its files.
    std::string wheel{};        ///< The URL of one that fits the target.
    std::string sdist{};
    bool has_barred_file = false;  ///< One for the target, which `--no-binary` or the like forbids.
    Strings files{};               ///< The URLs of all.

    [[nodiscard]] bool allows_python(const std::string& python) const;
    [[nodiscard]] bool is_available() const;
    /// Whether a search may move to it.
    [[nodiscard]] bool is_offered() const;
};

/// The releases of the packages involved, each list asked for once.
class Catalog {
public:
    explicit Catalog(Context& context) : context_(context) {}

    [[nodiscard]] sources::ReleasePolicy policy_for(const std::string& package) const;

    /// Asks for several at once.
    void load(const Strings& packages);
    /// The oldest first.
    [[nodiscard]] const std::vector<Release>& releases(const std::string& package);
    /// Null if the indexes lack it. As with `==`, a local version may match.
    [[nodiscard]] const Release* find(const std::string& package, const std::string& version);
    /// The release that an installer would take; null if there is none.
    [[nodiscard]] const Release* newest(const std::string& package, const std::string& range = "");

    /// As `sha256:DIGEST`. Where the index gives none, only files for the target are covered.
    [[nodiscard]] Strings hashes_of(const Release& release);
    /// Whether one of its files has one of the `hashes`. If the index gives none, it downloads.
    [[nodiscard]] bool has_any_of(const Release& release, const Strings& hashes);
    /// The hash of the file that an installer would take.
    [[nodiscard]] std::string hash_of_choice(const Release& release);

private:
    [[nodiscard]] std::string hash_of(const std::string& url);

    Context& context_;
    std::map<std::string, std::vector<Release>> releases_;
};

}  // namespace pyext::port
