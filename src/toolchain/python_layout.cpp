#include "toolchain/python_layout.hpp"

#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::toolchain {

std::string PythonLayout::include_dir(Platform platform,
                                      const std::optional<std::string>& other_prefix) const {
    const bool specific = platform == Platform::specific;
    if (build_tree) {
        return specific ? *build_tree
                        : path::normalize(path::join(config("srcdir").value_or(""), "Include"));
    }
    // When cross-compiling, the configuration describes the target and the prefix does not.
    const auto recorded = config(specific ? "CONFINCLUDEPY" : "INCLUDEPY");
    if (!other_prefix && recorded && os::exists(*recorded)) {
        return *recorded;
    }
    return path::join(other_prefix.value_or(specific ? base_exec_prefix : base_prefix), "include",
                      "python" + version + abi_flags);
}

std::string PythonLayout::library_dir(Platform platform, Library library,
                                      const std::optional<std::string>& other_prefix) const {
    const bool specific = platform == Platform::specific;
    if (library == Library::standard) {
        return path::join(other_prefix.value_or(specific ? base_exec_prefix : base_prefix),
                          platlibdir, "python" + version);
    }
    return path::join(other_prefix.value_or(specific ? exec_prefix : prefix),
                      specific ? platlibdir : "lib", "python" + version, "site-packages");
}

Strings PythonLayout::extension_include_dirs() const {
    Strings folders;
    if (exec_prefix != base_exec_prefix) {
        folders.push_back(path::join(exec_prefix, "include"));
    }
    const std::string common = include_dir(Platform::any, std::nullopt);
    const std::string specific = include_dir(Platform::specific, std::nullopt);
    extend(folders, text::split(common, ":"));
    if (specific != common) {
        extend(folders, text::split(specific, ":"));
    }
    return folders;
}

Strings PythonLayout::extension_library_dirs() const {
    if (text::to_integer(config("Py_ENABLE_SHARED").value_or("")).value_or(0) == 0) {
        return {};
    }
    return {build_tree ? "." : config("LIBDIR").value_or("")};
}

bool is_python_build_tree(const std::string& folder) {
    return os::is_file(path::join(folder, "Modules/Setup")) ||
           os::is_file(path::join(folder, "Modules/Setup.local"));
}

}  // namespace pyext::toolchain
