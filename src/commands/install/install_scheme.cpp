#include "commands/install/install_scheme.hpp"

#include <array>
#include <string_view>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::commands {
namespace {

struct SchemeRow {
    const char* name;
    const char* purelib;
    const char* platlib;
    const char* headers;
    const char* base;
};

constexpr auto scheme_rows = std::to_array<SchemeRow>({
    {"posix_prefix", "{base}/lib/python{py_version_short}/site-packages",
     "{platbase}/{platlibdir}/python{py_version_short}/site-packages",
     "{base}/include/python{py_version_short}{abiflags}/{dist_name}", "{base}"},
    {"posix_home", "{base}/lib/python", "{base}/{platlibdir}/python",
     "{base}/include/python/{dist_name}", "{base}"},
    {"posix_user", "{usersite}", "{usersite}",
     "{userbase}/include/python{py_version_short}{abiflags}/{dist_name}", "{userbase}"},
    {"posix_local", "{base}/local/lib/python{py_version_short}/dist-packages",
     "{platbase}/local/lib/python{py_version_short}/dist-packages",
     "{base}/local/include/python{py_version_short}{abiflags}/{dist_name}", "{base}/local"},
    {"deb_system", "{base}/lib/python3/dist-packages", "{platbase}/lib/python3/dist-packages",
     "{base}/include/python{py_version_short}{abiflags}/{dist_name}", "{base}"},
});

bool is_given(const InstallOptions::Folder& folder) { return folder && !folder->empty(); }

[[noreturn]] void refuse_install_options(std::string reason) {
    throw Error(ErrorKind::option, "install: " + std::move(reason));
}

InstallBases under_one_base(std::string scheme, const std::string& base) {
    return {std::move(scheme), {{"install_base", base}, {"install_platbase", base}}};
}

}  // namespace

void check_install_options(const InstallOptions& options) {
    Strings ways;
    if (options.user) {
        ways.emplace_back("--user");
    }
    if (is_given(options.home)) {
        ways.emplace_back("--home");
    }
    if (is_given(options.prefix) || is_given(options.exec_prefix)) {
        ways.emplace_back(is_given(options.prefix) ? "--prefix" : "--exec-prefix");
    }
    if (is_given(options.install_base) || is_given(options.install_platbase)) {
        ways.emplace_back(is_given(options.install_base) ? "--install-base" : "--install-platbase");
    }
    if (ways.size() > 1) {
        refuse_install_options(text::join(ways, " and ") + " cannot be combined");
    }
    if (!text::is_among(text::lower(options.install_layout), {"", "deb", "unix", "posix"})) {
        refuse_install_options("--install-layout must be deb or unix, not " +
                               text::quoted(options.install_layout));
    }
}

InstallBases choose_install_bases(const InstallOptions& options, const InstallingPython& python) {
    if (options.install_base || options.install_platbase) {
        const bool has_lib =
            options.install_lib || options.install_purelib || options.install_platlib;
        if (!has_lib || !options.install_headers || !options.install_scripts ||
            !options.install_data) {
            refuse_install_options(
                "--install-base needs --install-lib, --install-headers, --install-scripts and "
                "--install-data");
        }
        return {};
    }
    if (options.user) {
        if (!options.install_userbase) {
            throw Error(ErrorKind::platform, "install: --user needs a home folder");
        }
        return under_one_base("posix_user", *options.install_userbase);
    }
    if (options.home) {
        return under_one_base("posix_home", *options.home);
    }
    if (options.exec_prefix && !options.prefix) {
        refuse_install_options("--exec-prefix needs --prefix");
    }
    std::string prefix = options.prefix.value_or(path::normalize(python.prefix));
    std::string exec_prefix =
        options.exec_prefix.value_or(options.prefix.value_or(path::normalize(python.exec_prefix)));
    std::string scheme =
        text::lower(options.install_layout) == "deb" ? "deb_system" : "posix_prefix";
    const bool is_local = path::normalize(prefix) == "/usr/local";
    if (python.is_debian_system && options.install_layout.empty() &&
        (is_local || !options.prefix)) {
        scheme = "posix_local";
        if (is_local) {
            prefix = exec_prefix = "/usr";  // That scheme adds the rest.
        }
    }
    return {scheme,
            {{"prefix", prefix},
             {"exec_prefix", exec_prefix},
             {"install_base", prefix},
             {"install_platbase", exec_prefix}}};
}

std::map<std::string, std::map<std::string, std::string>> install_schemes() {
    std::map<std::string, std::map<std::string, std::string>> schemes;
    for (const SchemeRow& row : scheme_rows) {
        schemes[row.name] = {{"purelib", row.purelib},
                             {"platlib", row.platlib},
                             {"headers", row.headers},
                             {"scripts", path::join(row.base, "bin")},
                             {"data", row.base}};
    }
    return schemes;
}

}  // namespace pyext::commands
