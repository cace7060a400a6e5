#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"
#include "os/text.hpp"
#include "sandbox/sandbox.hpp"

/// The only way out of the sandbox: finished wheels and sdists.
namespace pyext::sandbox {

/// Archives that the build leaves in `inside` are published in the real folder `outside`.
struct Delivery {
    std::string inside;
    std::string outside;
    bool is_named = false;  ///< The user gave `outside`, which may then be a link.
    /// Archives that were there before, by name. Git may track them, so they stay in the copy.
    std::map<std::string, os::FileStatus> earlier{};
};

/// Throws the error for a result that must not come out.
[[noreturn]] void refuse_export(const std::string& reason);

/// From `dist` in the copy's folder `directory` to `dist` in the current one. Call it before the
/// build, as it notes the earlier archives.
[[nodiscard]] Delivery default_delivery(const std::string& directory);

/// A new empty folder for the build, whose archives go to `outside`. Throws `ErrorKind::usage` if
/// that is a link by which the project would choose the place.
[[nodiscard]] Delivery new_delivery(const Sandbox& sandbox, const std::string& outside);

/// Points each `-d` or `--dist-dir` among a setup script's `arguments` at a new delivery.
[[nodiscard]] std::vector<Delivery> redirect_dist_options(const Sandbox& sandbox,
                                                          Strings& arguments);

/// The delivery's folder, once the build has ended. Not open if the build replaced it.
[[nodiscard]] os::Descriptor open_delivery(const Sandbox& sandbox, const Delivery& delivery);

/// The content of a file that the build has left in `folder`. Throws unless it is a regular one.
[[nodiscard]] std::string read_result(const os::Descriptor& folder, const std::string& name);

/// Whether `name` has only characters that are safe anywhere.
[[nodiscard]] bool is_plain_name(std::string_view name);
/// Whether it is also formed like a wheel's or an sdist's.
[[nodiscard]] bool is_archive_name(std::string_view name);

/// Publishes the archives, once the build has ended, and returns their real paths. If one is not a
/// regular file in the format that its name claims, throws and publishes none.
Strings deliver(const Sandbox& sandbox, const std::vector<Delivery>& deliveries);

}  // namespace pyext::sandbox
