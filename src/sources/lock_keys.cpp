#include "sources/lock_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace pyext::sources {
namespace {

using project::ConfigValue;

/// A key alone holds text. `KEY:SHAPE` holds another row's table, `[SHAPE` a list of those and
/// `{SHAPE` a table of them. A key of the shape `any` cannot change which files are installed.
// clang-format off
constexpr auto lock_shapes = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"pylock", "lock-version created-by requires-python environments:any extras:any dependency-groups:any "
               "default-groups:any tool:any packages:[any"},
    {"pylock.package", "name version marker requires-python index dependencies:any attestation-identities:any "
                       "tool:any vcs:pylock.vcs directory:pylock.directory archive:pylock.archive "
                       "sdist:pylock.file wheels:[pylock.file"},
    {"pylock.vcs", "type url path requested-revision commit-id subdirectory"},
    {"pylock.directory", "path editable:any subdirectory"},
    {"pylock.archive", "url path size:any upload-time:any upload_time:any hashes:{text subdirectory"},
    {"pylock.file", "name url path size:any upload-time:any upload_time:any hashes:{text"},
    {"uv", "version:any revision:any requires-python resolution-markers:any supported-markers:any "
           "required-markers:any conflicts:any options:any manifest:any package:[any"},
    {"uv.package", "name version source:uv.source resolution-markers:any metadata:any default-groups:any "
                   "dependencies:[uv.edge optional-dependencies:{[uv.edge dev-dependencies:{[uv.edge "
                   "dependency-groups:{[uv.edge group-requires-python:any sdist:uv.file wheels:[uv.file"},
    {"uv.source", "registry git url subdirectory path directory editable virtual"},
    {"uv.edge", "name version marker source:any extra:any"},
    {"uv.file", "url path filename hash size:any upload-time:any upload_time:any zstd:any"},
});
// clang-format on

/// Empty if `keys` lacks it.
std::string_view shape_under(std::string_view key, std::string_view keys) {
    std::string_view shape;
    static_cast<void>(text::any_listed(keys, [&](std::string_view entry) {
        const auto [name, given, found] = text::partition(entry, ":");
        shape = name != key ? "" : found ? given : "text";
        return name == key;
    }));
    return shape;
}

std::string fault_under(const ConfigValue& value, std::string_view key, std::string_view shape) {
    using Kind = ConfigValue::Kind;
    if (shape == "any") {
        return "";
    }
    const std::string name = text::quoted(key.substr(0, 80));
    if (shape.empty()) {
        return fmt::format("pyext does not understand the key {} on line {} of the lock", name,
                           value.line);
    }
    const bool is_list = shape.starts_with('[');
    if (value.kind != (shape == "text" ? Kind::text : is_list ? Kind::list : Kind::table)) {
        return fmt::format("{} on line {} of the lock is not {}", name, value.line,
                           shape == "text" ? "a string"
                           : is_list       ? "an array"
                                           : "a table");
    }
    const auto* const row =
        std::ranges::find_if(lock_shapes, [&](const auto& each) { return each.first == shape; });
    for (const ConfigValue& item : value.items) {
        std::string fault = fault_under(
            item, is_list ? key : item.key,
            row == lock_shapes.end() ? shape.substr(1) : shape_under(item.key, row->second));
        if (!fault.empty()) {
            return fault;
        }
    }
    return "";
}

}  // namespace

std::string fault_in_lock(const ConfigValue& table, std::string_view shape) {
    return fault_under(table, "package", shape);
}

}  // namespace pyext::sources
