#include <fmt/core.h>

#include <array>

#include "repair/causes.hpp"
#include "repair/diagnostics.hpp"

namespace pyext::repair {
namespace {

struct SystemPackage {
    /// Headers, folders of headers (`NAME/`), libraries (`-lNAME`) and programs.
    std::string_view files;
    std::string_view debian;
    std::string_view fedora;
    std::string_view conda;
};

// clang-format off
constexpr auto system_packages = std::to_array<SystemPackage>({
    {"Python.h", "python3-dev", "python3-devel", "python"},
    {"ffi.h -lffi", "libffi-dev", "libffi-devel", "libffi"},
    {"openssl/ -lssl -lcrypto", "libssl-dev", "openssl-devel", "openssl"},
    {"zlib.h -lz", "zlib1g-dev", "zlib-devel", "zlib"},
    {"bzlib.h -lbz2", "libbz2-dev", "bzip2-devel", "bzip2"},
    {"lzma.h -llzma", "liblzma-dev", "xz-devel", "xz"},
    {"zstd.h -lzstd", "libzstd-dev", "libzstd-devel", "zstd"},
    {"lz4.h -llz4", "liblz4-dev", "lz4-devel", "lz4-c"},
    {"snappy-c.h snappy.h -lsnappy", "libsnappy-dev", "snappy-devel", "snappy"},
    {"yaml.h -lyaml", "libyaml-dev", "libyaml-devel", "yaml"},
    {"libxml/ -lxml2 xml2-config", "libxml2-dev", "libxml2-devel", "libxml2"},
    {"libxslt/ -lxslt xslt-config", "libxslt1-dev", "libxslt-devel", "libxslt"},
    {"libpq-fe.h -lpq pg_config", "libpq-dev", "libpq-devel", "libpq"},
    {"mysql.h -lmysqlclient mysql_config", "default-libmysqlclient-dev", "mariadb-connector-c-devel", "mysql-devel"},
    {"sqlite3.h -lsqlite3", "libsqlite3-dev", "sqlite-devel", "sqlite"},
    {"sql.h -lodbc", "unixodbc-dev", "unixODBC-devel", "unixodbc"},
    {"lber.h ldap.h -lldap", "libldap-dev", "openldap-devel", "openldap"},
    {"sasl/ -lsasl2", "libsasl2-dev", "cyrus-sasl-devel", "cyrus-sasl"},
    {"gssapi/ krb5.h krb5-config", "libkrb5-dev", "krb5-devel", "krb5"},
    {"curl/ -lcurl curl-config", "libcurl4-openssl-dev", "libcurl-devel", "libcurl"},
    {"gmp.h -lgmp", "libgmp-dev", "gmp-devel", "gmp"},
    {"mpfr.h -lmpfr", "libmpfr-dev", "mpfr-devel", "mpfr"},
    {"gsl/ -lgsl gsl-config", "libgsl-dev", "gsl-devel", "gsl"},
    {"fftw3.h -lfftw3", "libfftw3-dev", "fftw-devel", "fftw"},
    {"cblas.h -lblas -llapack -lopenblas", "libopenblas-dev", "openblas-devel", "openblas"},
    {"hdf5.h -lhdf5", "libhdf5-dev", "hdf5-devel", "hdf5"},
    {"netcdf.h nc-config", "libnetcdf-dev", "netcdf-devel", "libnetcdf"},
    {"mpi.h mpicc", "libopenmpi-dev", "openmpi-devel", "openmpi"},
    {"boost/", "libboost-dev", "boost-devel", "libboost-devel"},
    {"Eigen/", "libeigen3-dev", "eigen3-devel", "eigen"},
    {"jpeglib.h -ljpeg", "libjpeg-dev", "libjpeg-turbo-devel", "libjpeg-turbo"},
    {"png.h -lpng", "libpng-dev", "libpng-devel", "libpng"},
    {"ft2build.h", "libfreetype-dev", "freetype-devel", "freetype"},
    {"cairo.h", "libcairo2-dev", "cairo-devel", "cairo"},
    {"graphviz/", "libgraphviz-dev", "graphviz-devel", "graphviz"},
    {"geos_c.h geos-config", "libgeos-dev", "geos-devel", "geos"},
    {"gdal.h cpl_port.h gdal-config", "libgdal-dev", "gdal-devel", "libgdal"},
    {"unicode/ icu-config", "libicu-dev", "libicu-devel", "icu"},
    {"portaudio.h", "portaudio19-dev", "portaudio-devel", "portaudio"},
    {"alsa/", "libasound2-dev", "alsa-lib-devel", "alsa-lib"},
    {"zmq.h -lzmq", "libzmq3-dev", "zeromq-devel", "zeromq"},
    {"librdkafka/", "librdkafka-dev", "librdkafka-devel", "librdkafka"},
    {"sodium.h -lsodium", "libsodium-dev", "libsodium-devel", "libsodium"},
    {"pcap.h -lpcap", "libpcap-dev", "libpcap-devel", "libpcap"},
    {"event.h event2/", "libevent-dev", "libevent-devel", "libevent"},
    {"curses.h ncurses.h -lncurses", "libncurses-dev", "ncurses-devel", "ncurses"},
    {"X11/ -lX11", "libx11-dev", "libX11-devel", "xorg-libx11"},
    {"gcc cc", "gcc", "gcc", "gcc"},
    {"g++ c++", "g++", "gcc-c++", "gxx"},
    {"gfortran -lgfortran", "gfortran", "gcc-gfortran", "gfortran"},
    {"make", "make", "make", "make"},
    {"cmake", "cmake", "cmake", "cmake"},
    {"ninja", "ninja-build", "ninja-build", "ninja"},
    {"swig", "swig", "swig", "swig"},
    {"pkg-config", "pkgconf", "pkgconf-pkg-config", "pkg-config"},
    {"autoconf", "autoconf", "autoconf", "autoconf"},
    {"autoreconf aclocal automake libtoolize", "autoconf automake libtool", "autoconf automake libtool", "autoconf automake libtool"},
    {"bison", "bison", "bison", "bison"},
    {"flex", "flex", "flex", "flex"},
    {"protoc", "protobuf-compiler", "protobuf-compiler", "libprotobuf"},
    {"cargo rustc", "cargo", "cargo", "rust"},
    {"git", "git", "git", "git"},
});
// clang-format on

/// As GCC, Clang, the linkers, Python and the shell put it.
bool is_reported_missing(std::string_view line, std::string_view file) {
    if (file.ends_with('/')) {
        return (text::contains(line, fmt::format("error: {}", file)) ||
                text::contains(line, fmt::format("error: '{}", file))) &&
               (text::contains(line, "No such file") || text::contains(line, "file not found"));
    }
    for (const std::string_view form :
         {" {}: No such file", "'{}' file not found",
          "cannot find {}:", "unable to find library {}", "No such file or directory: '{}'",
          "cannot run '{}'", "-gnu-{}': No such", " {}: not found", " {}: command not found",
          "{} executable not found", "{} not found"}) {
        const std::string words = text::replace(form, "{}", file);
        if (form.starts_with('{') ? mentions_identifier(line, words)
                                  : text::contains(line, words)) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::optional<Cause> missing_system_package(std::string_view errors) {
    for (const std::string& line : text::split(plain_text(errors), "\n")) {
        // That is the shell's status for a missing program, and the script runs only autotools.
        if (text::contains(line, "autogen.sh") && line.ends_with("exit status 127.")) {
            return missing_system_package(" autoreconf: not found");
        }
        for (const SystemPackage& package : system_packages) {
            for (const std::string& file : text::split(package.files)) {
                if (!is_reported_missing(line, file)) {
                    continue;
                }
                const auto diagnostics = read_diagnostics(line);
                return Cause{
                    .place = diagnostics.empty() ? "" : diagnostics.front().place(),
                    .reason =
                        diagnostics.empty() ? file + " is missing" : diagnostics.front().message,
                    .remedy = fmt::format("Install {} (Debian), {} (Fedora) or {} (conda).",
                                          package.debian, package.fedora, package.conda)};
            }
        }
    }
    return std::nullopt;
}

}  // namespace pyext::repair
