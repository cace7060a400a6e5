#pragma once

#include <string>
#include <string_view>

/// Compatibility tags (PEP 425), as bdist_wheel chooses them for CPython.
namespace pyext::standards {

/// Each part may list several values, separated by dots.
struct Tag {
    std::string python;
    std::string abi;
    std::string platform;

    bool operator==(const Tag&) const = default;
};

struct Interpreter {
    int minor = 0;         ///< The 11 of 3.11.
    std::string abiflags;  ///< `sys.abiflags`: "t" if free-threaded, "d" for a debug build.
    std::string soabi;     ///< Such as "cpython-311-x86_64-linux-gnu"; may be empty.
    std::string platform;  ///< Such as "linux-x86_64".
    bool is_32_bit = false;
};

/// The fields are bdist_wheel's options of the same names.
struct TagRequest {
    bool root_is_pure = true;
    bool universal = false;
    std::string python_tag = "py3";
    std::string py_limited_api;
    std::string plat_name;
    bool plat_name_supplied = false;
};

/// The interpreter's own ABI, such as "cp313t".
[[nodiscard]] std::string abi_tag(const Interpreter& interpreter);

/// `platform` with underscores, and corrected for a 32-bit Python on a 64-bit kernel.
[[nodiscard]] std::string platform_tag(std::string_view platform, bool is_32_bit);

/// Whether the interpreter loads extension modules that have these two tags.
[[nodiscard]] bool loads_extensions(const Interpreter& interpreter, std::string_view python,
                                    std::string_view abi);

/// Throws `ErrorKind::value` unless `py_limited_api` can name a stable ABI of this interpreter.
void check_limited_api(std::string_view py_limited_api, const Interpreter& interpreter);

/// Throws `ErrorKind::value` if the interpreter could not install the wheel.
[[nodiscard]] Tag choose_tag(const TagRequest& request, const Interpreter& interpreter);

}  // namespace pyext::standards
