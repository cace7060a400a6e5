#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "os/text.hpp"
#include "standards/marker.hpp"

/// The work behind `setuptools.wheel`. A malformed name or wheel throws `ErrorKind::value`.
namespace pyext::commands {

/// The fields have the names of `Wheel`'s attributes.
struct WheelName {
    std::string project_name;
    std::string version;
    std::optional<std::string> build;
    std::string py_version;
    std::string abi;
    std::string platform;
};

[[nodiscard]] WheelName parse_wheel_name(const std::string& file);

/// The project's `.dist-info` folder among the names of a wheel's members.
[[nodiscard]] std::string find_dist_info(const Strings& members, std::string_view project);

/// Moves all that is in `source` into `target`, merging folders, and removes `source`.
void move_tree_into(const std::string& source, const std::string& target);

/// Gives an unpacked wheel the layout of an egg. An egg is for one machine, so requirements that
/// do not apply in `environment` are dropped.
void rearrange_as_egg(const std::string& folder, const std::string& dist_info,
                      const std::string& data_dir, const standards::MarkerEnvironment& environment);

}  // namespace pyext::commands
