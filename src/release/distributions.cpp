#include "release/distributions.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/policy/readable_paths.hpp"
#include "standards/core_metadata.hpp"

namespace pyext::release {
namespace {

/// The first of three fields. Only that one may need CSV's quotes.
std::string name_in_record(std::string_view row) {
    const std::string_view name = text::rpartition(text::rpartition(row, ",").before, ",").before;
    return name.size() > 1 && name.starts_with('"')
               ? text::replace(name.substr(1, name.size() - 2), "\"\"", "\"")
               : std::string(name);
}

Distribution read_distribution(const std::string& dist_info) {
    const auto content = [&](const char* name) {
        return os::read_regular_file(path::join(dist_info, name));
    };
    auto fields = standards::parse_core_metadata(content("METADATA"));
    Distribution found{text::join(fields["name"], ""), text::join(fields["version"], "")};
    found.is_for_any_platform =
        std::ranges::any_of(text::splitlines(content("WHEEL")), [](const std::string& line) {
            return line.starts_with("Tag:") && text::rstrip(line).ends_with("-any");
        });
    for (const std::string& row : text::splitlines(content("RECORD"))) {
        std::string name = name_in_record(row);
        if (path::stays_inside(name) && !path::is_within(name, path::basename(dist_info))) {
            found.files.push_back(std::move(name));
        }
    }
    return found;
}

}  // namespace

std::vector<Distribution> distributions_in(const std::string& site_packages) {
    std::vector<Distribution> all;
    for (const std::string& name : os::list_names(site_packages)) {
        if (name.ends_with(".dist-info")) {
            all.push_back(read_distribution(path::join(site_packages, name)));
        }
    }
    return all;
}

std::string build_environment_of(const std::string& file) {
    for (std::string folder = path::dirname(file); folder.size() > 1;
         folder = path::dirname(folder)) {
        if (os::exists(path::join(folder, sandbox::build_environment_mark))) {
            return folder;
        }
    }
    return {};
}

}  // namespace pyext::release
