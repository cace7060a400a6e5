#include <memory>
#include <tuple>

#include "archive/head_start.hpp"
#include "archive/wheel_writer.hpp"
#include "commands/build/tree_lock.hpp"
#include "commands/wheel/direct_wheel.hpp"
#include "commands/wheel/dist_info.hpp"
#include "commands/wheel/staging.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"
#include "standards/tags.hpp"

PYEXT_RECORD(pyext::standards::Interpreter, minor, abiflags, soabi, platform, is_32_bit);
PYEXT_RECORD(pyext::standards::TagRequest, root_is_pure, universal, python_tag, py_limited_api,
             plat_name, plat_name_supplied);
PYEXT_RECORD(pyext::commands::WheelSources, data_dir, dist_info, lib, lib_place, scripts, headers,
             data_files, egg_info, licence_files, ready_dist_info, description);

namespace pyext::python {
namespace {

using TagParts = std::tuple<std::string, std::string, std::string>;

void raise_pending_signal() {
    const py::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) {
        throw py::error_already_set();
    }
}

/// The GIL is kept while an archive is written: it is needed often, to notice Ctrl-C.
archive::ZipOptions interruptible_zip_options(bool is_stored) {
    archive::ZipOptions options =
        archive::ZipOptions::of(current_settings(), current_cache().get());
    options.level = is_stored ? 0 : options.level;
    options.checkpoint = &raise_pending_signal;
    return options;
}

/// An object that Python only keeps alive.
template <typename Held>
py::capsule owning_capsule(std::unique_ptr<Held> held) {
    return {held.release(),
            +[](void* kept) { std::default_delete<Held>()(static_cast<Held*>(kept)); }};
}

py::capsule lock_tree(const std::string& folder) {
    std::unique_ptr<commands::TreeLock> lock;
    {
        const py::gil_scoped_release released;
        lock = std::make_unique<commands::TreeLock>(folder, &raise_pending_signal);
    }
    return owning_capsule(std::move(lock));
}

py::capsule begin_head_start(const std::string& crypto_user, const Strings& packages,
                             const project::PackageFolders& package_dir, bool with_data) {
    archive::HeadStartPlan plan = commands::plan_head_start(packages, package_dir, with_data);
    plan.crypto_user = crypto_user;
    const archive::ZipOptions options = interruptible_zip_options(false);
    return owning_capsule(
        std::make_unique<archive::HeadStart>(std::move(plan), options.level, options.threads));
}

void write_wheel_members(const std::string& path, std::vector<archive::ZipMember> members,
                         bool is_stored, const std::optional<py::capsule>& head_start) {
    archive::ZipOptions options = interruptible_zip_options(is_stored);
    options.ready = head_start ? &head_start->get_pointer<archive::HeadStart>()->stop() : nullptr;
    archive::write_wheel(path, std::move(members), options);
}

void write_listed_zip(const std::string& path,
                      const std::vector<std::pair<std::string, std::string>>& files,
                      bool is_stored) {
    std::vector<archive::ZipMember> members;
    members.reserve(files.size());
    for (const auto& [name, file] : files) {
        members.push_back({name, file});
    }
    archive::write_zip(path, members, interruptible_zip_options(is_stored));
}

void write_staged_wheel(const std::string& path, const std::string& staging, bool is_stored,
                        const std::optional<py::capsule>& head_start) {
    write_wheel_members(path, commands::staged_members(staging), is_stored, head_start);
}

bool write_direct_wheel(const std::string& path, const commands::WheelSources& sources,
                        bool is_stored, const std::optional<py::capsule>& head_start) {
    auto members = commands::direct_members(sources);
    if (members) {
        write_wheel_members(path, std::move(*members), is_stored, head_start);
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
    return commands::wheel_description(generator, is_pure, build_number,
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
    module.def("lenient_version", &commands::lenient_version);
    module.def("check_build_number", &commands::check_build_number);
    module.def("describe", &describe_wheel);
    module.def("egg_info_to_dist_info", &commands::egg_info_to_dist_info);
    module.def("mark_staging", &commands::mark_staging);
    module.def("discard_marked_staging", &commands::discard_marked_staging);
    module.def("head_start", &begin_head_start);
    module.def("write", &write_staged_wheel);
    module.def("write_direct", &write_direct_wheel);
}

}  // namespace pyext::python
