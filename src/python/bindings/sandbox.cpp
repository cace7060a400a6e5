#include "python/binding.hpp"
#include "python/bindings/account.hpp"
#include "python/current_build.hpp"
#include "sandbox/hooks.hpp"

namespace pyext::python {

PYEXT_BINDINGS(sandbox, module) {
    module.def("run_hook", [](std::string hook, Strings argv, Strings import_path,
                              std::string package, std::string destination) {
        return sandbox::run_hook({std::move(hook), std::move(argv), std::move(import_path),
                                  std::move(package), std::move(destination), &adopt_account},
                                 current_settings());
    });
}

}  // namespace pyext::python
