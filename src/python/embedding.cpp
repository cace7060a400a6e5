// clang-format off
#include "python/binding.hpp"
#include <pybind11/embed.h>
// clang-format on

#include "os/log.hpp"

/// Does what the `python` executable does with `argv`, in this process, and returns its exit
/// status. `argv[0]` is the target interpreter, from which CPython finds its prefix and any venv.
extern "C" __attribute__((visibility("default"))) int pyext_run_embedded(int argc, char** argv) {
    PyConfig config;
    PyConfig_InitPythonConfig(&config);
    try {
        pybind11::initialize_interpreter(&config, argc, argv, /*add_program_dir_to_path=*/false);
    } catch (const std::runtime_error& error) {
        pyext::log::write(pyext::log::Level::error,
                          std::string("pyext: error: Python did not start: ") + error.what());
        return 1;
    }
    // Runs the script as __main__, reports its exception, calls atexit and finalises.
    return Py_RunMain();
}
