#include "interpreters/hosting.hpp"

#include <unistd.h>

#include <algorithm>

#include "os/elf.hpp"
#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/shared_library.hpp"
#include "store/remote/credentials.hpp"
#include "store/remote/signing.hpp"

namespace pyext::interpreters {
namespace {

/// Any other library, such as an allocator or a sanitizer, has to be there from the process's
/// start.
bool is_ordinary_library(const std::string& soname) {
    const std::string_view name = text::partition(soname, ".").before;
    return name.starts_with("ld-linux") ||
           text::is_among(name, {"libpython3", "libc", "libm", "libz", "libexpat", "libdl", "librt",
                                 "libpthread", "libutil", "libcrypt"});
}

/// Where the loader would look for the executable's libraries, or a static build keeps its own.
Strings library_folders(const std::string& executable, const os::LoaderRequests& requests,
                        bool is_shared) {
    const std::string origin = path::dirname(executable);
    Strings folders;
    if (is_shared) {
        folders = text::split(os::get_variable("LD_LIBRARY_PATH").value_or(""), ":");
        const std::string runpath =
            text::replace(requests.runpath.value_or(""), "${ORIGIN}", origin);
        extend(folders, text::split(text::replace(runpath, "$ORIGIN", origin), ":"));
        std::erase(folders, "");
    }
    for (const char* const name : {"lib/" PYEXT_MULTIARCH, "lib64", "lib"}) {
        folders.push_back(path::join(path::dirname(origin), name));
    }
    return folders;
}

Hosting imported(std::string reason) { return {std::nullopt, std::move(reason)}; }

Hosting faithful_hosting(const TargetPython& target, bool must_embed) {
    const std::string executable = path::real(target.executable);
    const auto requests = os::read_loader_requests(executable);
    const auto own = os::read_loader_requests(os::own_executable());
    if (!requests || !own || requests->loader != own->loader) {
        return imported("its executable uses another dynamic loader");
    }
    if (requests->rpath) {
        return imported("its packages rely on its executable's RPATH");
    }
    if (const auto odd = std::ranges::find_if_not(requests->needed, is_ordinary_library);
        odd != requests->needed.end()) {
        return imported("its executable links " + *odd);
    }
    const std::string soname = "libpython" + target.version + ".so.1.0";
    const bool is_shared = text::is_among(soname, requests->needed);
    // Such an executable, as Debian's, runs Python about 1.2 times as fast as the libpython beside
    // it.
    if (!is_shared && !must_embed) {
        return imported("its executable has Python linked in, which runs faster than a libpython");
    }
    for (const std::string& folder : library_folders(executable, *requests, is_shared)) {
        if (const std::string library = path::join(folder, soname); os::is_file(library)) {
            return {library, "it has " + library};
        }
    }
    return imported("it has no " + soname);
}

}  // namespace

Hosting choose_hosting(const TargetPython& target, const settings::Settings& settings) {
    const auto wanted = settings.host.word;
    if (wanted == settings::Host::imported) {
        return imported("that was asked for");
    }
    Hosting hosting = faithful_hosting(target, wanted == settings::Host::embedded);
    if (wanted == settings::Host::embedded && !hosting.libpython) {
        throw Error(ErrorKind::usage,
                    "cannot embed " + text::quoted(target.executable) + ": " + hosting.reason);
    }
    return hosting;
}

void export_for_python(const TargetPython& target, const settings::Settings& settings,
                       Startup startup) {
    const std::string folder = path::join(path::dirname(find_engine(target)),
                                          startup == Startup::at_once ? "_startup" : "_on_demand");
    const std::string inherited = os::get_variable("PYTHONPATH").value_or("");
    if (inherited.empty()) {
        os::set_variable("PYTHONPATH", folder);
    } else if (text::partition(inherited, ":").before != folder) {
        os::set_variable("PYTHONPATH", folder + ":" + inherited);
    }
    // A mistake in a key file is the user's to hear of, not the script's.
    static_cast<void>(store::Keys::read(settings));
    const settings::Settings relayed = store::with_relay(settings, os::own_executable());
    store::drop_credentials(relayed);
    for (const auto& [name, value] : relayed.variables()) {
        os::set_variable(name, value);
    }
}

int run_python(const TargetPython& target, const settings::Settings& settings,
               const Strings& arguments) {
    const std::string engine = find_engine(target);
    const Hosting hosting = choose_hosting(target, settings);
    export_for_python(target, settings, Startup::at_once);
    Strings argv = {target.executable};
    extend(argv, arguments);
    // This process's memory and command line may have the shared cache's credentials.
    if (!hosting.libpython || settings.remote_cache) {
        os::replace_process(argv);
    }
    // Extension modules, the engine among them, expect Python's symbols to be global.
    const os::SharedLibrary python(*hosting.libpython, os::SharedLibrary::Symbols::global);
    auto* const run = os::SharedLibrary(engine).function<int(int, char**)>("pyext_run_embedded");
    return run(static_cast<int>(argv.size()), os::c_array(argv).data());
}

}  // namespace pyext::interpreters
