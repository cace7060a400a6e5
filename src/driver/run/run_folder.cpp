#include "driver/run/run_folder.hpp"

#include <unistd.h>

#include <cstdlib>

#include "driver/run/summary.hpp"
#include "interpreters/target.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "takeover/protocol.hpp"

namespace pyext::driver {
namespace {

constexpr const char* preload_variable = "LD_PRELOAD";
static_assert(std::string_view(exec::OuterRun::variable) == takeover::folder_variable);

/// The loader splits its variable at spaces and colons.
std::string place_for_run() {
    const std::string usual = path::absolute(os::system_temporary_directory());
    return usual.find_first_of(" :$") == std::string::npos ? usual : "/tmp";
}

void link_into(const std::string& folder, std::string_view name, const std::string& target) {
    const std::string link = path::join(folder, name);
    if (!os::is_file(target) || ::symlink(target.c_str(), link.c_str()) != 0) {
        throw Error::system("cannot link to", target);
    }
}

void preload_library_of(const exec::OuterRun& run) {
    const std::string others = os::get_variable(preload_variable).value_or("");
    os::set_variable(preload_variable, (others.empty() ? "" : others + ":") +
                                           path::join(run.folder, takeover::library_name));
    ::unsetenv(exec::OuterRun::variable);
}

}  // namespace

RunFolder::RunFolder(const settings::Settings& settings)
    : folder_(place_for_run()),
      run_{.folder = folder_.path(),
           .settings = settings.variables(),
           .slots = settings.jobs.value_or(os::usable_cores())} {
    // Each build is for the Python that its front end chose.
    run_.settings.erase("PYEXT_PYTHON");
    // tox gives its builds another home.
    if (const auto cache = settings.cache_directory()) {
        run_.settings["PYEXT_CACHE_DIR"] = *cache;
    }
    link_into(run_.folder, takeover::library_name,
              path::join(interpreters::find_package(), takeover::library_name));
    link_into(run_.folder, takeover::executable_name, os::own_executable());
    run_.publish();
}

void RunFolder::become(Strings argv) const {
    preload_library_of(run_);
    if (os::value_in(run_.settings, "PYEXT_SANDBOX") > "0") {
        // Until 25.3, pip would otherwise run setup.py directly, which is refused.
        os::set_variable("PIP_USE_PEP517", "1");
    }
    ::execvp(argv.front().c_str(), os::c_array(argv).data());
    throw os::cannot_start(argv.front(), errno);
}

Strings RunFolder::account() const { return account_lines(run_.account()); }

settings::Settings effective_settings(const settings::Settings& flags) {
    os::Environment variables = os::current_environment();
    if (const auto run = exec::OuterRun::find(variables)) {
        // Nothing below a sandboxed run can change what it allows.
        const bool is_fixed = settings::Settings(run->settings).sandbox;
        variables = is_fixed ? run->settings : os::overlay(run->settings, variables);
    }
    return settings::Settings(variables, flags);
}

void join_outer_run() {
    const std::string given = os::get_variable(preload_variable).value_or("");
    if (!text::contains(given, takeover::library_name)) {
        return;
    }
    Strings others;
    for (const std::string& library : text::split(text::replace(given, ":", " "))) {
        if (path::basename(library) == takeover::library_name) {
            os::set_variable(exec::OuterRun::variable, path::dirname(library));
        } else {
            others.push_back(library);
        }
    }
    os::set_variable(preload_variable, text::join(others, ":"));
    if (others.empty()) {
        ::unsetenv(preload_variable);
    }
}

void leave_outer_run(const exec::OuterRun& run) {
    preload_library_of(run);
    os::set_variable(takeover::seen_variable, run.folder);
}

}  // namespace pyext::driver
