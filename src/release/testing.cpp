#include "release/testing.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "check/imports.hpp"
#include "driver/test_command.hpp"
#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "release/wheel.hpp"
#include "sources/markers.hpp"
#include "store/environment_copy.hpp"
#include "store/untrusted_tree.hpp"
#include "toolchain/shell.hpp"

namespace pyext::release {
namespace {

Strings requirements_for_test(const UnpackedWheel& wheel, const WheelTest& test) {
    const sources::MarkerTest holds = sources::marker_test_for(test.target.runner);
    Strings lines;
    for (const standards::Requirement& requirement : wheel.requirements()) {
        if (!requirement.marker || holds(*requirement.marker)) {
            lines.push_back(requirement.str());
        }
    }
    extend(lines, test.options.test_requirements);
    return lines;
}

/// Takes out of a venv what was added while this lived, so that the cache can lend it again as it
/// is. The byte code of its own packages stays.
class Additions {
public:
    explicit Additions(std::string venv) : venv_(std::move(venv)), before_(names()) {}
    Additions(const Additions&) = delete;
    Additions& operator=(const Additions&) = delete;

    ~Additions() {
        try {
            for (const std::string& name : names()) {
                if (!before_.contains(name) && !is_of_own_package(name)) {
                    os::remove_tree(path::join(venv_, name));
                }
            }
        } catch (const std::exception& error) {
            log::debug(error.what());  // The cache sees the change, and makes a new copy.
        }
    }

private:
    [[nodiscard]] std::set<std::string> names() const {
        std::set<std::string> found;
        store::walk_tree(venv_, [&](const std::string& name, const struct stat&) {
            found.insert(name);
            return true;
        });
        return found;
    }

    [[nodiscard]] bool is_of_own_package(const std::string& name) const {
        const auto [folder, file, is_byte_code] = text::partition(name, "/__pycache__");
        const std::string_view module = text::partition(text::strip(file, "/"), ".").before;
        return is_byte_code &&
               (module.empty() || before_.contains(fmt::format("{}/{}.py", folder, module)));
    }

    std::string venv_;
    std::set<std::string> before_;
};

void install_wheel(const WheelTest& test, const KeptEnvironment& environment) {
    run_or_throw("the wheel cannot be installed",
                 {.argv = {test.tools.python(), "-I", release_script("install.py"), test.wheel,
                           environment.python(), environment.site_packages()},
                  .environment = test.tools.variables()});
}

Strings modules_to_import(const UnpackedWheel& wheel, const Target& target) {
    const Strings suffixes = target.suffixes();
    Strings modules = check::top_level_names(wheel.members());
    for (const archive::ZipMember& binary : wheel.binaries()) {
        const std::string module = check::compiled_module_name(binary.name, suffixes);
        if (!module.empty() && check::has_init_function(binary.file) &&
            !text::is_among(module, modules)) {
            modules.push_back(module);
        }
    }
    return modules;
}

/// Whether an import's error is about a module of the checkout, or a library that was expected in
/// the wheel. No other package would supply those.
bool lacks_own_file(const std::string& reason, const std::string& project,
                    const std::string& site_packages) {
    const auto [library, rest, is_library] = text::partition(reason, ": cannot open shared object");
    if (is_library) {
        return text::contains(library, site_packages + "/");
    }
    const std::string_view quoted = text::partition(reason, "No module named '").after;
    const std::string top(quoted.substr(0, quoted.find_first_of(".'")));
    const auto has_it = [&](const char* folder) {
        return os::is_file(path::join(project, folder, top + ".py")) ||
               os::is_file(path::join(project, folder, top, "__init__.py"));
    };
    return !top.empty() && (has_it(".") || has_it("src"));
}

Strings import_all(const Strings& modules, const KeptEnvironment& environment,
                   const os::Environment& variables, const std::string& project) {
    const check::Importer importer{environment.python(), interpreters::find_package(), variables};
    Strings unchecked;
    for (const check::Import& result : check::import_modules(importer, "", modules)) {
        const std::string module = text::printable(result.module);
        if (result.has_failed() ||
            lacks_own_file(result.reason, project, environment.site_packages())) {
            throw Error(ErrorKind::exec, module + " cannot be imported: " + result.reason);
        }
        if (result.state == check::Import::State::unchecked) {
            log::warning(module + " cannot be imported here: " + result.reason);
            unchecked.push_back(module);
        }
    }
    return unchecked;
}

/// Away from the checkout, whose packages would be imported in the wheel's place.
void run_test_command(const Options& options, os::Environment variables) {
    // A Makefile or a script would find the maintainer's own tools, which test the checkout.
    Strings places = text::split(variables["PATH"], ":");
    const std::string programs = places.front();
    std::erase_if(places, [&](const std::string& place) {
        return place != programs && os::exists(path::join(place, "../pyvenv.cfg"));
    });
    variables["PATH"] = text::join(places, ":");
    driver::require_own_programs({"/bin/sh", "-c", options.test}, programs, "`test-requires`");
    const os::TemporaryDirectory folder;
    for (const std::string& name : options.test_files) {
        const std::string from = path::join(options.project, name);
        const std::string to = path::join(folder.path(), name);
        os::make_directories(os::is_directory(from) ? to : path::dirname(to));
        if (os::is_directory(from)) {
            store::copy_environment(from, to);
        } else {
            os::write_file(to, os::read_file(from), os::status(from).mode);
        }
    }
    const std::string line =
        text::replace(options.test, "{project}", toolchain::shell_quoted(options.project));
    const os::Finished finished =
        os::capture_output({.argv = {"/bin/sh", "-c", "exec 1>&2\n" + line},
                            .directory = folder.path(),
                            .environment = variables});
    if (finished.status != 0) {
        throw Error(ErrorKind::exec,
                    fmt::format("the test has failed with status {}", finished.status));
    }
}

}  // namespace

Strings test_wheel(const WheelTest& test) {
    const Options& options = test.options;
    const UnpackedWheel wheel(test.wheel);
    const KeptEnvironment environment(test.target.runner, options.settings, options.project,
                                      requirements_for_test(wheel, test));
    const Additions additions(environment.folder());
    install_wheel(test, environment);
    os::Environment variables = environment.variables();
    // It could supply a library that the wheel lacks.
    variables.erase("LD_LIBRARY_PATH");
    if (test.needs_toolchains_runtime) {
        variables["LD_LIBRARY_PATH"] =
            path::dirname(test.target.tools->find_file("libstdc++.so.6"));
    }
    Strings unchecked =
        import_all(modules_to_import(wheel, test.target), environment, variables, options.project);
    if (!options.test.empty()) {
        run_test_command(options, variables);
    }
    return unchecked;
}

}  // namespace pyext::release
