#include "sources/fetch.hpp"

#include <chrono>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::sources {
namespace {

std::optional<std::string> only_file_in(const std::string& folder) {
    const Strings names = os::list_names(folder);
    return names.empty() ? std::nullopt : std::optional(path::join(folder, names.front()));
}

/// What a range of versions or a bare URL stands for may change, so that is asked again each hour.
std::string this_hour() {
    const auto now = std::chrono::system_clock::now().time_since_epoch();
    return std::to_string(std::chrono::duration_cast<std::chrono::hours>(now).count());
}

}  // namespace

bool is_one_version(const std::string& specifier) {
    return specifier.starts_with("==") && specifier.find_first_of("*,") == std::string::npos;
}

bool is_pinned_requirement(const std::string& operand) {
    return text::contains(operand, "==") && !text::contains(operand, "/");
}

std::optional<std::string> fetch_sdist(const Installer& installer, store::KeptFolders& kept,
                                       const std::string& requirement) {
    const auto parsed = standards::Requirement::parse(requirement);
    const std::string specifier = parsed.specifier.str();
    const std::string plain = standards::canonical_name(parsed.name) + specifier;
    const Strings key = {plain, Installer::settings_digest(),
                         is_one_version(specifier) ? "" : this_hour()};
    return only_file_in(kept.obtain(store::Bucket::sdists, key, [&](const std::string& folder) {
        static_cast<void>(installer.download_sdist(plain, folder));
    }));
}

std::string fetch_url(const Installer& installer, store::KeptFolders& kept,
                      const std::string& url) {
    const Strings key = {url, Url(url).fragment.starts_with("#sha256=") ? "" : this_hour()};
    const auto download = [&](const std::string& folder) { installer.download(url, folder); };
    return only_file_in(kept.obtain(store::Bucket::sdists, key, download)).value_or("");
}

std::string fetch_repository(store::KeptFolders& kept, const std::string& address) {
    constexpr std::size_t commit_length = 40;
    Url place(text::partition(address, "+").after);
    const std::string folder = place.parameter("subdirectory");
    // An `@` before the first slash belongs to a user's name.
    const std::size_t mark = place.path.find('@', place.path.find('/'));
    const std::string revision =
        mark == std::string::npos ? "HEAD" : Url::decode(place.path.substr(mark + 1));
    place.path = place.path.substr(0, mark);
    place.fragment.clear();
    const std::string url = place.str();
    if (revision.starts_with('-') ||
        !(folder.empty() || path::stays_inside(path::normalize(folder)))) {
        throw Error(ErrorKind::value, "its revision or subdirectory is not valid");
    }
    const auto clone = [&](const std::string& work) {
        for (const Strings& argv :
             {Strings{"git", "clone", "--quiet", "--no-checkout", "--", url, work},
              Strings{"git", "-C", work, "checkout", "--quiet", revision, "--"}}) {
            if (os::capture_output({argv}).status != 0) {
                throw Error(ErrorKind::exec, "git cannot check out " + text::quoted(revision));
            }
        }
    };
    const Strings key = {url, revision, revision.size() == commit_length ? "" : this_hour()};
    const std::string top = kept.obtain(store::Bucket::repositories, key, clone);
    std::string project = path::real(path::join(top, folder));
    if (!path::is_within(project, top)) {
        throw Error(ErrorKind::file, "its subdirectory leads out of the repository");
    }
    return project;
}

}  // namespace pyext::sources
