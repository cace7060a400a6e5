#include "sources/fetch.hpp"

#include <fcntl.h>

#include <map>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/sha256.hpp"
#include "os/url.hpp"
#include "standards/names.hpp"
#include "standards/requirement.hpp"

namespace pyext::sources {
namespace {

std::optional<std::string> only_file_in(const std::string& folder) {
    const Strings names = os::list_names(folder);
    return names.empty() ? std::nullopt : std::optional(path::join(folder, names.front()));
}

/// What was kept under an earlier one may be cut short, or lack its submodules.
constexpr const char* key_version = "2";

}  // namespace

bool is_pinned_requirement(const std::string& operand) {
    return text::contains(operand, "==") && !text::contains(operand, "/");
}

std::optional<std::string> fetch_sdist(const Installer& installer, store::KeptFolders& kept,
                                       const std::string& requirement) {
    const auto parsed = standards::Requirement::parse(requirement);
    const std::string specifier = parsed.specifier.str();
    const std::string plain = standards::canonical_name(parsed.name) + specifier;
    const Strings key = {key_version, plain, installer.settings().digest({plain}),
                         is_one_version(specifier) ? "" : this_hour()};
    return only_file_in(kept.obtain(store::Bucket::sdists, key, [&](const std::string& folder) {
        static_cast<void>(installer.download_sdist(plain, folder));
    }));
}

std::string fetch_url(const Installer& installer, store::KeptFolders& kept,
                      const std::string& url) {
    if (!Url(url).parameter("sha256").empty() && text::contains(Url(url).fragment, "sha256=")) {
        const auto download = [&](const std::string& folder) { installer.download(url, folder); };
        return only_file_in(kept.obtain(store::Bucket::sdists, {key_version, url}, download))
            .value_or("");
    }
    // What any other URL stands for may have changed.
    const os::TemporaryDirectory scratch;
    installer.download(url, scratch.path());
    const std::string file = only_file_in(scratch.path()).value_or("");
    const std::string name = path::basename(file);
    const auto keep = [&](const std::string& folder) {
        os::copy_contents(os::Descriptor::open(file, O_RDONLY),
                          os::Descriptor::open(path::join(folder, name), O_WRONLY | O_CREAT));
    };
    const Strings key = {key_version, name, os::to_hex(os::sha256_of_file(file))};
    return path::join(kept.obtain(store::Bucket::sdists, key, keep), name);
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
              Strings{"git", "-C", work, "checkout", "--quiet", revision, "--"},
              Strings{"git", "-C", work, "submodule", "--quiet", "update", "--init",
                      "--recursive"}}) {
            if (os::capture_output({argv}).status != 0) {
                throw Error(ErrorKind::exec, "git cannot check out " + text::quoted(revision));
            }
        }
    };
    Strings key = {key_version, url, revision};
    if (revision.size() != commit_length ||
        revision.find_first_not_of("0123456789abcdef") != std::string::npos) {
        // A branch or a tag may have moved. Nothing is listed for any other revision.
        const os::Finished listed = os::capture_output({{"git", "ls-remote", "--", url, revision}});
        key.push_back(listed.status == 0 && !listed.output.empty() ? listed.output
                                                                   : os::random_name());
    }
    const std::string top = kept.obtain(store::Bucket::repositories, key, clone);
    std::string project = path::real(path::join(top, folder));
    if (!path::is_within(project, top)) {
        throw Error(ErrorKind::file, "its subdirectory leads out of the repository");
    }
    return project;
}

std::string checkout_around(const std::string& folder) {
    // A submodule's `.git` is a file.
    std::string top = folder;
    while (top != "/" && !os::is_directory(path::join(top, ".git"))) {
        top = path::dirname(top);
    }
    return top == folder || top == "/" ? "" : top;
}

void check_hashes(const Target& target, const std::string& file, const std::string& sha256,
                  const Installer& installer) {
    std::map<std::string, std::string> digests = {{"sha256", sha256}};
    std::size_t checked = 0;
    std::size_t matching = 0;
    for (const std::string& hash : target.hashes) {
        const std::string given = text::lower(hash);
        const auto [name, digest, found] = text::partition(given, ":");
        // PyPI's is shorter than hashlib's.
        const std::string algorithm = name == "blake2b" && digest.size() == sha256.size()
                                          ? "blake2b_256"
                                          : text::replace(name, "-", "_");
        if (!is_hash_algorithm(algorithm)) {
            throw Error(ErrorKind::value, "pyext cannot check a hash of the kind " +
                                              text::quoted(name) + "; it was not run");
        }
        std::string& actual = digests[algorithm];
        actual = actual.empty() ? installer.digest_of(file, algorithm) : actual;
        ++checked;
        matching += actual == digest ? 1 : 0;
    }
    if (matching < checked && (matching == 0 || target.needs_all_hashes)) {
        throw Error(ErrorKind::file, path::basename(file) + " has the SHA-256 " + sha256 +
                                         (matching == 0 ? ", and none of" : ", and not all of") +
                                         " the hashes that are given; it was not run");
    }
}

}  // namespace pyext::sources
