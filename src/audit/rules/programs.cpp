#include "audit/rules/programs.hpp"

#include <algorithm>
#include <array>

#include "audit/words.hpp"
#include "os/path.hpp"
#include "toolchain/flag_table.hpp"

namespace pyext::audit {
namespace {

struct ProgramRow {
    Purpose purpose;
    std::string_view names;
    std::string_view subcommands{};  ///< If any, one of the arguments must be among them.
};

constexpr std::string_view shells = "sh bash dash zsh ksh";

// The first row that fits applies.
// clang-format off
constexpr auto program_rows = std::to_array<ProgramRow>({
    {Purpose::network, "curl wget aria2c nc ncat netcat socat ssh scp sftp ftp tftp telnet ping ping6 dig nslookup host "
                       "nmap git-remote-* twine"},
    {Purpose::network, "git hg svn bzr", "clone fetch pull push ls-remote"},
    {Purpose::network, "openssl", "s_client"},
    {Purpose::privileged, "sudo su doas pkexec crontab at systemctl systemd-run service launchctl schtasks useradd "
                          "usermod passwd chpasswd mount insmod modprobe iptables nft setcap chattr shutdown reboot"},
    {Purpose::installer, "pip* uv conda mamba micromamba apt apt-get dnf yum apk brew npm yarn pnpm gem cargo go",
                         "install add download"},
    {Purpose::installer, "easy_install*"},
    {Purpose::wrapper, shells},
    {Purpose::wrapper, "python* pypy* perl* env nice nohup setsid timeout xargs time"},
    {Purpose::compiler, "nvcc hipcc cicc ptxas fatbinary cudafe++ nvlink *gfortran* f951 flang* rustc icc icx icpc icpx "
                        "*cpp cpp-* ccache sccache distcc pyext cl cl.exe"},
    {Purpose::tool, "*make ninja* ctest meson scons bazel cargo* rustup rustdoc build-script-* go cython* swig* f2py* "
                    "protoc bison flex yacc lex m4 auto* aclocal* *libtool* *-config *_config pkgconf msgfmt gperf nasm "
                    "yasm ar *-ar *ranlib nm *-nm *strip *objcopy *objdump *readelf ldd ldconfig* patchelf chrpath git "
                    "git-* hg svn svnversion bzr dpkg-architecture dpkg-query lsb_release nvidia-smi pandoc sphinx-* "
                    "pytest ruff black mypy stubgen pip* 2to3* brew xcrun xcodebuild sw_vers otool lipo "
                    "install_name_tool sysctl vswhere*"},
    {Purpose::utility, "[ arch awk gawk mawk basename cat cd chmod cmp cp cut date diff dirname echo egrep envsubst gettext gettext.sh exit expr false "
                    "fgrep file find getconf grep gzip gunzip head install ln locale ls mkdir mktemp mv nproc patch "
                    "printf pwd readlink realpath rm rmdir sed sleep sort stat stty tail tar tee test touch tr true uname uniq "
                    "unzip wc which xz zip"},
});
// clang-format on

/// Splits at the shell's operators, outside single quotes. Substitutions become commands too.
std::vector<Strings> split_shell_text(std::string_view text) {
    std::vector<Strings> commands{{""}};
    char quote = '\0';
    char previous = '\0';
    char outer_quote = '\0';  // That a substitution has interrupted.
    for (const char c : text) {
        const bool is_substitution = c == '`' || (c == '(' && previous == '$');
        const bool is_operator = text::contains(";|&()\n", {&c, 1}) && previous != '>';
        if (quote == '\0' ? c == '\'' || c == '"' : c == quote) {
            quote = quote == '\0' ? c : '\0';
        } else if ((quote != '\'' && is_substitution) || (quote == '\0' && is_operator)) {
            if (is_substitution || c == ')') {
                std::swap(quote, outer_quote);
            }
            commands.push_back({""});
        } else if (quote == '\0' && text::is_space(c)) {
            commands.back().emplace_back();
        } else {
            commands.back().back() += c;
        }
        previous = c;
    }
    return commands;
}

}  // namespace

Purpose purpose_of(const std::string& program, const Strings& argv) {
    if (program.starts_with("python") && argv.size() > 2 && argv[1] == "-m" &&
        is_listed(argv[2], "pip uv easy_install twine")) {
        return purpose_of(argv[2], {argv.begin() + 2, argv.end()});
    }
    if (argv.size() == 2 && argv[1] == "--version" && purpose_of(program, {}) == Purpose::network) {
        return Purpose::tool;
    }
    for (const ProgramRow& row : program_rows) {
        const auto is_subcommand = [&](const auto& word) {
            return is_listed(word, row.subcommands);
        };
        if (is_listed(program, row.names) &&
            (row.subcommands.empty() || std::ranges::any_of(argv, is_subcommand))) {
            return row.purpose;
        }
    }
    const bool is_compiler = toolchain::program_role(program) == toolchain::ProgramRole::toolchain;
    return is_compiler ? Purpose::compiler : Purpose::unknown;
}

std::vector<Strings> commands_in_shell(const Strings& argv) {
    if (argv.size() < 3 || !is_listed(path::basename(argv[0]), shells) || argv[1] != "-c") {
        return {};
    }
    std::vector<Strings> commands = split_shell_text(argv[argv[2] == "--" ? argv.size() - 1 : 2]);
    for (Strings& command : commands) {
        std::erase(command, "");
        const auto first = std::ranges::find_if_not(command, [](const std::string& word) {
            return text::contains(word, "=") ||
                   is_listed(word, "if then else elif fi do done while ! { } exec env nohup time");
        });
        command.erase(command.begin(), first);
    }
    std::erase(commands, Strings());
    return commands;
}

}  // namespace pyext::audit
