#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "os/environment.hpp"
#include "os/text.hpp"
#include "standards/marker.hpp"

/// A line of a list, or a whole file.
struct Place {
    std::string file{};
    int line = 0;
};

/// A package that the user has named, on the command line or in a list.
namespace pyext::sources {

/// Such as `{"no-binary", ":all:"}`, in the order in which they were given.
using ReleaseOptions = std::vector<std::pair<std::string, std::string>>;

struct Target {
    enum class Kind : std::uint8_t {
        path,         ///< A folder, a script or an sdist.
        requirement,  ///< A name and versions, for the index.
        url,          ///< Of an sdist.
        repository,   ///< As pip spells it: `git+URL@REVISION#subdirectory=FOLDER`.
        no_sdist,
        unsupported,  ///< Its `source` says why it cannot be audited.
    };

    std::string label;
    Kind kind = Kind::path;
    std::string source{};
    std::string package{};  ///< Canonical; empty if only the build can tell.
    Strings hashes{};       ///< As ALGORITHM:DIGEST. If there are any, the sdist must have one.
    Place named_at{};
    os::Environment index_variables{};  ///< For pip and uv, from the options in its list.
    ReleaseOptions release_options{};   ///< Those of its list that choose among releases and files.
    bool needs_all_hashes = false;      ///< They are all of one file, as in a lock.
    std::string subdirectory{};         ///< Of an archive: where its project is.
    Strings wheels{};                   ///< The file names of those that are offered beside it.
    /// What its list says of indexes and of the choice among files, without secrets, for a report.
    Strings index_options{};
    Strings wheel_hashes{};      ///< In a lock: those of `wheels`.
    bool is_from_index = false;  ///< In a lock: whether it is a release, and no file of one's own.

    /// Makes it `unsupported`, unless it is already.
    void refuse(std::string why);
};

using Targets = std::vector<Target>;
/// Whether a marker holds for the target Python.
using MarkerTest = std::function<bool(const standards::Marker&)>;

/// The package that a file is named after, as in `NAME-VERSION.tar.gz`; else empty.
[[nodiscard]] std::string package_of_archive(const std::string& file);

/// Whether pyext can check a hash of that name.
[[nodiscard]] bool is_hash_algorithm(std::string_view name);

/// A folder, an archive or a URL. It may be named in a list in the folder `base`, which may give
/// a `subdirectory` there or in the fragment.
[[nodiscard]] Target target_at(const std::string& place, const std::string& base,
                               std::string subdirectory = "");

/// What a requirements file takes from the user's installer. Either may be left out.
struct ListContext {
    std::function<std::string(const std::string& url)> download{};  ///< For `-r URL`.
    std::function<Strings()> constraints{};  ///< The files that its settings name.
};

/// These three throw `ErrorKind::usage`, with the file and line.
[[nodiscard]] Targets read_requirements_file(const std::string& file, const MarkerTest& holds,
                                             const ListContext& context = {});
[[nodiscard]] Targets read_lock_file(const std::string& file, const MarkerTest& holds);
/// Either of them, by the file's name.
[[nodiscard]] Targets targets_in_list(const std::string& file, const MarkerTest& holds,
                                      const ListContext& context = {});

/// One target, or those in a folder of sdists or in a list.
[[nodiscard]] Targets targets_of_operand(const std::string& operand, const MarkerTest& holds,
                                         const ListContext& context = {});

}  // namespace pyext::sources
