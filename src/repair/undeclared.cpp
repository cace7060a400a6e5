#include "repair/undeclared.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

#include "os/files.hpp"
#include "repair/c_tokens.hpp"
#include "repair/compiler_questions.hpp"
#include "repair/project_files.hpp"

namespace pyext::repair {
namespace {

struct LibcHeader {
    std::string_view file;
    std::string_view functions;
};

/// Those of which compilers do not say where they are.
// clang-format off
constexpr auto libc_headers = std::to_array<LibcHeader>({
    {"arpa/inet.h", "htonl htons ntohl ntohs inet_addr inet_aton inet_ntoa inet_ntop inet_pton"},
    {"ctype.h", "isalnum isalpha isascii isdigit islower isprint isspace isupper isxdigit tolower toupper"},
    {"fcntl.h", "creat fcntl open"},
    {"stdio.h", "fdopen fileno getline pclose popen"},
    {"stdlib.h", "abort abs atof atoi atol calloc drand48 exit free getenv malloc mkstemp posix_memalign qsort rand random realloc realpath setenv srand srand48 srandom strtod strtol strtoul system"},
    {"string.h", "memcmp memcpy memmove memset strcat strchr strcmp strcpy strdup strerror strlen strncmp strncpy strndup strnlen strrchr strsep strstr strtok strtok_r"},
    {"strings.h", "bcopy bzero ffs strcasecmp strncasecmp"},
    {"sys/ioctl.h", "ioctl"},
    {"sys/stat.h", "chmod fstat mkdir stat umask"},
    {"sys/sysmacros.h", "major makedev minor"},
    {"sys/time.h", "gettimeofday setitimer"},
    {"sys/wait.h", "wait waitpid"},
    {"time.h", "clock clock_gettime gmtime localtime mktime nanosleep strftime time"},
    {"unistd.h", "access chdir close dup dup2 fork fsync ftruncate getcwd geteuid gethostname getopt getpagesize getpid getppid getuid isatty lseek pipe pread pwrite read readlink sleep syscall sysconf unlink usleep write"},
});
// clang-format on

using Functions = std::map<std::string, std::optional<bool>, std::less<>>;

/// Notes whether the declarations of `functions` in `code` suit a call without one, which takes the
/// result for an int.
void note_declarations(std::string_view code, Functions& functions) {
    const CTokens tokens(code);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at] == "{" && !tokens.is(at - 1, Token::Kind::string)) {
            at = tokens.partner(at).value_or(at);
        } else if (const auto found = functions.find(tokens[at]);
                   found != functions.end() && tokens[at + 1] == "(") {
            std::size_t first = at;
            bool is_static = false;
            while (tokens.is_one_of(first - 1, "int void signed extern static inline")) {
                is_static |= tokens[--first] == "static";
            }
            const bool is_whole = first == 0 || tokens.is_one_of(first - 1, "; } { \n");
            // Another file's static function is not the one that is called.
            if (!is_static &&
                (is_whole || tokens.is(first - 1, Token::Kind::word) || tokens[first - 1] == "*")) {
                found->second = found->second.value_or(true) && is_whole;
            }
        }
    }
}

/// Notes whether every call of `functions` in `code` ignores the result.
void note_calls(std::string_view code, Functions& functions) {
    const CTokens tokens(code);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (const auto found = functions.find(tokens[at]); found != functions.end()) {
            const auto open = tokens[at - 1] == ")" ? tokens.partner(at - 1) : std::nullopt;
            const bool starts_statement = tokens.is_one_of(at - 1, "; { } else") ||
                                          (open && tokens.is_one_of(*open - 1, "if for while"));
            found->second = found->second.value_or(true) && starts_statement &&
                            tokens[tokens.partner(at + 1).value_or(at) + 1] == ";";
        }
    }
}

/// The header of the C library that declares the function of such a `call`; empty if none is known.
std::string header_for(const Diagnostic& call) {
    for (const std::string_view start :
         {"include '<", "defined in header '<", "include the header <"}) {
        if (const auto [before, rest, is_found] = text::partition(call.details, start); is_found) {
            return std::string(text::partition(rest, ">").before);
        }
    }
    const auto* const row = std::ranges::find_if(libc_headers, [&](const LibcHeader& header) {
        return text::any_listed(header.functions,
                                [&](auto name) { return name == call.quoted_name(); });
    });
    return row == libc_headers.end() ? "" : std::string(row->file);
}

}  // namespace

bool is_undeclared_function(const Diagnostic& diagnostic) {
    return diagnostic.option() == "implicit-function-declaration";
}

std::string flag_to_declare(const Diagnostic& call, const Strings& argv) {
    const std::string header = is_undeclared_function(call) ? header_for(call) : "";
    // With `-std=c99`, say, the header hides what ISO C lacks.
    for (const std::string& flag : Strings{"-include" + header, "-D_DEFAULT_SOURCE"}) {
        if (!header.empty() && !text::is_among(flag, argv)) {
            return flag;
        }
    }
    return {};
}

std::optional<Cause> value_cut_by(const Strings& argv, std::string_view errors,
                                  const std::string& project) {
    Strings for_all_errors;
    if (text::contains(errors, "-ferror-limit")) {
        for_all_errors.emplace_back("-ferror-limit=0");
    } else if (text::contains(errors, "-fmax-errors")) {
        for_all_errors.emplace_back("-fmax-errors=0");
    }
    if (text::is_among("-Wfatal-errors", argv)) {
        for_all_errors.emplace_back("-Wno-fatal-errors");
    }
    std::string all(errors);
    if (!for_all_errors.empty()) {
        for_all_errors.emplace_back("-fsyntax-only");
        all = ask_compiler(argv, for_all_errors).errors;
    }
    std::vector<Diagnostic> calls = read_diagnostics(all);
    Functions is_ignored;
    std::erase_if(calls, [&](const Diagnostic& each) {
        return !is_undeclared_function(each) || !flag_to_declare(each, argv).empty() ||
               !is_ignored.emplace(each.quoted_name(), std::nullopt).second;
    });
    if (calls.empty()) {
        return std::nullopt;
    }
    Functions is_suitable = is_ignored;
    const auto is_c = [](const std::string& name) {
        return name.ends_with(".c") || name.ends_with(".h");
    };
    for (const std::string& file : project_files(project, is_c)) {
        note_declarations(os::read_regular_file(file), is_suitable);
    }
    note_calls(ask_compiler(argv, {"-E", "-P"}).output, is_ignored);
    for (const Diagnostic& call : calls) {
        const std::string name(call.quoted_name());
        if (!is_ignored[name].value_or(false) && !is_suitable[name].value_or(false)) {
            return Cause{
                call.place(),
                fmt::format(
                    "it calls {} without declaring it, which would cut its result to an int",
                    call.quoted_name())};
        }
    }
    return std::nullopt;
}

}  // namespace pyext::repair
