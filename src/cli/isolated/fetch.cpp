#include "cli/isolated/fetch.hpp"

#include <chrono>

#include "os/files.hpp"
#include "os/path.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::cli {
namespace {

constexpr std::size_t most_kept_sdists = 1000;

std::optional<std::string> only_file_in(const std::string& folder) {
    const Strings names = os::list_names(folder);
    return names.empty() ? std::nullopt : std::optional(path::join(folder, names.front()));
}

bool is_one_version(const std::string& specifier) {
    return specifier.starts_with("==") && specifier.find_first_of("*,") == std::string::npos;
}

/// What a range of versions or a bare URL stands for may change, so that is asked again each hour.
std::string this_hour() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::to_string(std::chrono::duration_cast<std::chrono::hours>(now).count());
}

}  // namespace

bool is_pinned_requirement(const std::string& operand) {
    return text::contains(operand, "==") && !text::contains(operand, "/");
}

std::optional<std::string> fetch_sdist(const Installer& installer, KeptFolders& kept,
                                       const std::string& requirement) {
    const auto parsed = standards::Requirement::parse(requirement);
    const std::string specifier = parsed.specifier.str();
    const std::string plain = standards::canonical_name(parsed.name) + specifier;
    const Strings key = {plain, Installer::settings_digest(),
                         is_one_version(specifier) ? "" : this_hour()};
    return only_file_in(
        kept.obtain("sdists", most_kept_sdists, key, [&](const std::string& folder) {
            static_cast<void>(installer.download_sdist(plain, folder));
        }));
}

std::string fetch_url(const Installer& installer, KeptFolders& kept, const std::string& url) {
    const Strings key = {url, text::contains(url, "#sha256=") ? "" : this_hour()};
    const auto download = [&](const std::string& folder) { installer.download(url, folder); };
    return only_file_in(kept.obtain("sdists", most_kept_sdists, key, download)).value_or("");
}

}  // namespace pyext::cli
