#include <memory>
#include <tuple>

#include "archive/wheel_writer.hpp"
#include "commands/build/tree_lock.hpp"
#include "commands/wheel/direct_wheel.hpp"
#include "commands/wheel/dist_info.hpp"
#include "commands/wheel/staging.hpp"
#include "os/names.hpp"
#include "python/binding.hpp"
#include "python/bindings/checks.hpp"
#include "python/bindings/zip_options.hpp"
#include "standards/tags.hpp"

PYEXT_RECORD(pyext::standards::Interpreter, minor, abiflags, soabi, platform, is_32_bit);
PYEXT_RECORD(pyext::standards::TagRequest, root_is_pure, universal, python_tag, py_limited_api,
             plat_name, plat_name_supplied);
PYEXT_RECORD_WITH_TEXT(pyext::commands::WheelSources, "description", data_dir, dist_info, lib,
                       lib_place, scripts, headers, data_files, egg_info, licence_files,
                       ready_dist_info, description);

namespace pyext::python {
namespace {

using TagParts = std::tuple<std::string, std::string, std::string>;

py::capsule lock_tree(const std::string& folder) {
    std::unique_ptr<commands::TreeLock> lock;
    {
        const py::gil_scoped_release released;
        lock = std::make_unique<commands::TreeLock>(folder, &raise_pending_signal);
    }
    return {lock.release(), +[](void* kept) { delete static_cast<commands::TreeLock*>(kept); }};
}

void write_listed_zip(const std::string& path,
                      const std::vector<std::pair<std::string, std::string>>& files,
                      bool is_stored) {
    std::vector<archive::ZipMember> members;
    members.reserve(files.size());
    for (const auto& [name, file] : files) {
        members.push_back({os::name_as_text(name), file});
    }
    archive::write_zip(path, members, zip_options(is_stored));
}

void write_staged_wheel(const std::string& path, const std::string& staging, bool is_stored) {
    archive::write_wheel(path, commands::staged_members(staging), zip_options(is_stored));
}

bool write_direct_wheel(const std::string& path, const commands::WheelSources& sources,
                        bool is_stored, const py::object& facts) {
    auto members = commands::direct_members(sources);
    if (members) {
        check_wheel(*members, facts);
        archive::write_wheel(path, std::move(*members), zip_options(is_stored));
    }
    return members.has_value();
}

TagParts choose_tag_parts(const standards::TagRequest& request,
                          const standards::Interpreter& interpreter) {
    const standards::Tag tag = standards::choose_tag(request, interpreter);
    return {tag.python, tag.abi, tag.platform};
}

std::string describe_wheel(const std::string& generator, const std::string& is_pure,
                           const std::optional<std::string>& build_number, const TagParts& tag) {
    return commands::wheel_description(generator + generator_remarks(), is_pure, build_number,
                                       std::make_from_tuple<standards::Tag>(tag));
}

}  // namespace

PYEXT_BINDINGS(archive, module) {
    module.def("write_zip", &write_listed_zip, "path"_a, "files"_a, "is_stored"_a = false);
    module.def("time", &archive::archive_time);
    module.def("mode", &archive::archive_mode);
}

PYEXT_BINDINGS(trees, module) { module.def("lock", &lock_tree); }

PYEXT_BINDINGS(wheels, module) {
    module.def("abi_tag", &standards::abi_tag);
    module.def("platform_tag", &standards::platform_tag);
    module.def("check_limited_api", &standards::check_limited_api);
    module.def("choose_tag", &choose_tag_parts);
    module.def("lenient_version", on_text(&commands::lenient_version));
    module.def("check_build_number", &commands::check_build_number);
    module.def("describe", on_text(&describe_wheel));
    module.def("egg_info_to_dist_info", &commands::egg_info_to_dist_info);
    module.def("mark_staging", &commands::mark_staging);
    module.def("discard_marked_staging", &commands::discard_marked_staging);
    module.def("write", &write_staged_wheel);
    module.def("write_direct", &write_direct_wheel);
}

}  // namespace pyext::python
