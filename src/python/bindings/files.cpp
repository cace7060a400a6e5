#include "os/files.hpp"

#include "commands/build/freshness.hpp"
#include "commands/build/script_copy.hpp"
#include "commands/build/timestamps.hpp"
#include "commands/build/writable_place.hpp"
#include "commands/copy_file.hpp"
#include "commands/release_tree.hpp"
#include "os/names.hpp"
#include "os/temporary.hpp"
#include "project/files/glob.hpp"
#include "project/files/logical_lines.hpp"
#include "project/files/manifest_rule.hpp"
#include "project/files/wildcard.hpp"
#include "python/binding.hpp"

PYEXT_RECORD(pyext::project::LineRules, strip_comments, skip_blanks, lstrip_ws, rstrip_ws,
             join_lines, collapse_join);
PYEXT_RECORD_WITH_TEXT(pyext::project::LogicalLine, "text", text, first, last, unfinished);

namespace pyext::python {
namespace {

commands::CopyWhen copy_when(bool update) {
    return update ? commands::CopyWhen::newer : commands::CopyWhen::always;
}

void bind_copying(py::module_& module) {
    module.def(
        "copy_file",
        [](const std::string& source, const std::string& target, bool mode, bool times,
           bool update) {
            return commands::copy_file({source, target, copy_when(update)}, {mode, times});
        },
        without_gil());
    module.def(
        "copy_files",
        [](const commands::CopyPairs& pairs, bool mode, bool times, bool update) {
            std::vector<commands::Copy> copies;
            copies.reserve(pairs.size());
            for (const auto& [source, target] : pairs) {
                copies.push_back({source, target, copy_when(update)});
            }
            commands::copy_files(copies, {mode, times});
        },
        without_gil());
    module.def(
        "plan_tree_copy", [](const std::string& source, const std::string& target, bool links) {
            commands::TreePlan plan = commands::plan_tree_copy(
                source, target, links ? commands::TreeLinks::keep : commands::TreeLinks::follow);
            return std::pair(std::move(plan.copies), std::move(plan.outputs));
        });
    module.def("link_file", [](const std::string& source, const std::string& target, bool hard) {
        return commands::link_file(source, target,
                                   hard ? commands::LinkKind::hard : commands::LinkKind::symbolic);
    });
    module.def("release_copies", &commands::release_copies);
    module.def("move_file", &commands::move_file);
    module.def("is_newer", &commands::is_newer);
    module.def("is_any_newer", [](const Strings& sources, const std::string& target,
                                  std::string_view missing) {
        using enum commands::MissingSource;
        const auto rule = missing == "newer" ? newer : error;
        return commands::is_any_newer(sources, target, missing == "ignore" ? ignore : rule);
    });
    module.def("is_from_earlier_run", [](const std::string& file) {
        return commands::is_from_earlier_run(os::status(file));
    });
    module.def("discard_earlier_files", &commands::discard_earlier_files);
    module.def("write_adjusted_script", &commands::write_adjusted_script);
    module.def("make_executable", &commands::make_executable);
}

}  // namespace

PYEXT_BINDINGS(files, module) {
    bind_copying(module);
    module.def(
        "glob",
        [](const Text<>& pattern, bool recursive, bool hidden) {
            return project::glob(os::text_as_sought_name(pattern.value), {recursive, hidden});
        },
        "pattern"_a, "recursive"_a = false, "hidden"_a = false);
    module.def("has_magic", on_text(&project::Wildcard::has_magic));
    module.def("escape", on_text(&project::Wildcard::escape));
    module.def("files_below", [](const std::string& folder) {
        project::FolderReader reader;
        return project::files_below(folder, reader);
    });
    module.def("convert_path", on_text(&project::convert_path));
    module.def("writable_place", &commands::writable_place);
    module.def("original_place", &commands::original_place);
    module.def("remove_tree", &os::remove_tree, without_gil());
    module.def("publish", [](const std::string& file, const Text<>& content) {
        os::publish_file(file, content.value);
    });
    module.def("read_logical_line", [](const py::object& read, const project::LineRules& rules,
                                       int lines_read) {
        return project::read_logical_line([&] { return text_of(read()); }, rules, lines_read);
    });
}

}  // namespace pyext::python
