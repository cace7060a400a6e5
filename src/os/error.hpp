#pragma once

#include <cerrno>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>

namespace pyext {

/// What went wrong. Each kind reaches a script as the exception class that setuptools raises in
/// the same place; the table is in python/errors.cpp.
enum class ErrorKind : std::uint8_t {
    usage,  ///< Wrong use of pyext itself: exit status 2.
    general,
    argument,
    getopt,
    option,
    setup,
    file,
    platform,
    exec,
    internal,
    manifest_template,
    invalid_config,
    compile,
    unknown_file_type,
    value,
    type,
    system,  ///< A failed system call; carries errno and the path.
    interrupted,
};

/// The one exception type: what failed and why, where, and what to do about it.
/// Reads "WHERE: MESSAGE", with the hint on a line of its own.
class Error : public std::exception {
public:
    Error(ErrorKind kind, std::string message);

    /// A failed system call on `path`, such as `Error::system("cannot read", path)`.
    static Error system(std::string_view action, std::string_view path, int code = errno);

    /// A copy that names the place: a file or keyword, and a line unless it is 0.
    [[nodiscard]] Error at(std::string_view where, int line = 0) const;
    [[nodiscard]] Error with_hint(std::string hint) const;

    [[nodiscard]] ErrorKind kind() const { return kind_; }
    [[nodiscard]] const std::string& message() const { return message_; }
    [[nodiscard]] int system_code() const { return system_code_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] const char* what() const noexcept override { return text_.c_str(); }

private:
    void compose();

    ErrorKind kind_;
    int system_code_ = 0;
    std::string message_;
    std::string where_;
    std::string hint_;
    std::string path_;
    std::string text_;
};

}  // namespace pyext
