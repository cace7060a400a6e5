// While an attempt runs in the user's tree: has each file kept just before the script changes it.

#include <fcntl.h>

#include "driver/snapshot.hpp"
#include "os/path.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::python {
namespace {

void keep_path(py::handle path, driver::Reach reach = driver::Reach::all_below) {
    if (!py::isinstance<py::int_>(path)) {
        driver::keep_originals(current_attempt(), path.cast<std::string>(), reach);
    }
}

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
    const auto argument = [&](Py_ssize_t at) { return py::handle(PyTuple_GetItem(arguments, at)); };
    if (event == "open") {
        if ((argument(2).cast<int>() & (O_WRONLY | O_RDWR | O_CREAT)) != 0) {
            keep_path(argument(0), driver::Reach::itself);
        }
    } else if (is_among("os.rename os.link os.symlink")) {
        keep_path(argument(0));
        keep_path(argument(1));
    } else if (is_among("os.remove os.truncate shutil.rmtree pyext.change")) {
        keep_path(argument(0));
    } else if (is_among("os.mkdir os.rmdir os.chmod os.chown os.utime")) {
        keep_path(argument(0), driver::Reach::itself);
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
