#include "project/plugins.hpp"

#include <map>
#include <mutex>

#include "os/files.hpp"
#include "os/path.hpp"
#include "project/installed.hpp"
#include "standards/entry_points.hpp"

namespace pyext::project {
namespace {

using DeclaredEntries = std::vector<standards::EntryPoint>;

DeclaredEntries read_declared_entries(const std::string& metadata_path) {
    const std::string file = path::join(metadata_path, "entry_points.txt");
    if (!os::is_file(file)) {
        return {};
    }
    return standards::parse_entry_points(os::read_text(file), standards::Malformed::skip);
}

/// A build asks a dozen times, so installed files are read once. The project's own `.egg-info` is
/// on the path too, and the build rewrites that.
DeclaredEntries declared_entries(const std::string& metadata_path) {
    const bool is_installed = metadata_path.ends_with(".dist-info") ||
                              path::dirname(metadata_path).ends_with("-packages");
    if (!is_installed || !path::is_absolute(metadata_path)) {
        return read_declared_entries(metadata_path);
    }
    static std::mutex lock;
    static std::map<std::string, DeclaredEntries> known;
    const std::scoped_lock guard(lock);
    const auto [place, is_new] = known.try_emplace(metadata_path);
    if (is_new) {
        place->second = read_declared_entries(metadata_path);
    }
    return place->second;
}

}  // namespace

std::vector<Plugin> find_plugins(const Strings& search_path, const std::string& group) {
    std::vector<Plugin> plugins;
    for (const InstalledDistribution& distribution : installed_distributions(search_path)) {
        if (is_replaced_by_pyext(distribution.name)) {
            continue;
        }
        for (const standards::EntryPoint& entry : declared_entries(distribution.metadata_path)) {
            if (entry.group != group) {
                continue;
            }
            if (const auto target = standards::ObjectReference::try_parse(entry.value)) {
                plugins.push_back({entry.name, target->module, target->attribute});
            }
        }
    }
    return plugins;
}

}  // namespace pyext::project
