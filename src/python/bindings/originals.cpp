// While an attempt runs in the user's tree: has each file kept just before the script changes it.

#include <fcntl.h>

#include <algorithm>
#include <array>

#include "driver/snapshot.hpp"
#include "os/path.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::python {
namespace {

/// `path` and `folder` may be descriptors.
void keep_path(py::handle path, py::handle folder, driver::Reach reach) {
    const auto opened = [](py::handle number) {
        return py::isinstance<py::int_>(number) && number.cast<int>() >= 0
                   ? "/proc/self/fd/" + std::to_string(number.cast<int>())
                   : "";
    };
    const std::string place = py::isinstance<py::int_>(path)
                                  ? opened(path)
                                  : path::join(opened(folder), path.cast<std::string>());
    driver::keep_originals(current_attempt(), place, reach);
}

/// An audit event, and the positions of a path that it changes and of that path's `dir_fd`.
struct Change {
    std::string_view event;
    Py_ssize_t path;
    Py_ssize_t folder;
    driver::Reach reach;
};

using enum driver::Reach;
constexpr Py_ssize_t none = PY_SSIZE_T_MAX;
constexpr auto changes = std::to_array<Change>({
    {"os.rename", 0, 2, all_below},
    {"os.rename", 1, 3, all_below},
    {"os.link", 0, 2, itself},
    {"os.link", 1, 3, itself},
    {"os.symlink", 1, 2, itself},
    {"os.remove", 0, 1, itself},
    {"os.truncate", 0, none, content},
    {"os.mkdir", 0, 2, itself},
    {"os.rmdir", 0, 1, itself},
    {"os.chmod", 0, 2, itself},
    {"os.chown", 0, 3, itself},
    {"os.utime", 0, 3, itself},
    {"sqlite3.connect", 0, none, itself},
    {"pyext.change", 0, none, all_below},
});

bool has_other_program(py::handle commands) {
    return std::ranges::any_of(commands.cast<std::vector<Strings>>(), [](const Strings& argv) {
        return toolchain::analyse(argv).kind == toolchain::Invocation::Kind::other;
    });
}

/// Python calls it very often, so the usual way out comes first.
int before_event(const char* name, PyObject* arguments, void* /*unused*/) try {
    const std::string_view event = name;
    const auto is_among = [&](std::string_view names) {
        return text::any_listed(names, [&](std::string_view each) { return each == event; });
    };
    if ((event[0] != 'o' && event[0] != 's' && event[0] != 'p') ||
        current_attempt().originals.file.empty()) {
        return 0;
    }
    const auto argument = [&](Py_ssize_t at) {
        return py::handle(at < PyTuple_Size(arguments) ? PyTuple_GetItem(arguments, at) : Py_None);
    };
    for (const Change& change : changes) {
        if (change.event == event) {
            keep_path(argument(change.path), argument(change.folder), change.reach);
        }
    }
    if (event == "open") {
        if ((argument(2).cast<int>() & (O_WRONLY | O_RDWR | O_CREAT)) != 0 &&
            !py::isinstance<py::int_>(argument(0))) {
            keep_path(argument(0), argument(none), content);
        }
    } else if (is_among("subprocess.Popen os.system os.posix_spawn os.exec") ||
               (event == "pyext.commands" && has_other_program(argument(0)))) {
        driver::keep_originals(current_attempt(), current_attempt().project,
                               driver::Reach::all_below);
    }
    return 0;
} catch (const std::exception&) {
    return 0;  // A retry then finds a change of which there is no original, and refuses.
}

}  // namespace

PYEXT_BINDINGS(originals, module) {
    module.def("watch", [] {
        [[maybe_unused]] static const int once = PySys_AddAuditHook(before_event, nullptr);
    });
}

}  // namespace pyext::python
