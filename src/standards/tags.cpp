#include "standards/tags.hpp"

#include <fmt/core.h>

#include "os/error.hpp"
#include "os/text.hpp"

namespace pyext::standards {
namespace {

constexpr int first_stable_abi_minor = 2;

std::string cpython_tag(int minor) { return fmt::format("cp3{}", minor); }

bool is_free_threaded(const Interpreter& interpreter) {
    return text::contains(interpreter.abiflags, "t");
}

std::string with_underscores(std::string_view name, std::string_view replaced) {
    std::string result(name);
    for (char& c : result) {
        c = replaced.find(c) == std::string_view::npos ? c : '_';
    }
    return result;
}

std::string chosen_platform(const TagRequest& request, const Interpreter& interpreter) {
    if (request.plat_name_supplied && !request.plat_name.empty()) {
        return request.plat_name;
    }
    if (request.root_is_pure) {
        return "any";
    }
    return platform_tag(request.plat_name.empty() ? interpreter.platform : request.plat_name,
                        interpreter.is_32_bit);
}

}  // namespace

std::string abi_tag(const Interpreter& interpreter) {
    if (interpreter.soabi.empty()) {
        return cpython_tag(interpreter.minor) + interpreter.abiflags;
    }
    const Strings parts = text::split(interpreter.soabi, "-");
    if (parts.size() > 1 && parts[0] == "cpython") {
        return "cp" + parts[1];
    }
    return with_underscores(interpreter.soabi, "-.");
}

std::string platform_tag(std::string_view platform, bool is_32_bit) {
    std::string tag = with_underscores(platform, "-");
    if (is_32_bit && tag == "linux_x86_64") {
        return "linux_i686";
    }
    if (is_32_bit && tag == "linux_aarch64") {
        return "linux_armv7l";
    }
    return tag;
}

bool loads_extensions(const Interpreter& interpreter, std::string_view python,
                      std::string_view abi) {
    if (abi == "abi3") {
        for (int minor = first_stable_abi_minor; minor <= interpreter.minor; ++minor) {
            if (python == cpython_tag(minor)) {
                return !is_free_threaded(interpreter);
            }
        }
        return false;
    }
    const std::string own = cpython_tag(interpreter.minor);
    // A debug build also loads ordinary modules.
    return python == own && (abi == "none" || abi == own + interpreter.abiflags ||
                             abi == own + text::replace(interpreter.abiflags, "d", ""));
}

void check_limited_api(std::string_view py_limited_api, const Interpreter& interpreter) {
    constexpr std::string_view start = "cp3";
    if (!py_limited_api.starts_with(start) || py_limited_api.size() == start.size() ||
        !text::is_digit(py_limited_api[start.size()])) {
        throw Error(ErrorKind::value, "py-limited-api must be a tag such as cp310, not " +
                                          text::quoted(py_limited_api));
    }
    if (is_free_threaded(interpreter)) {
        throw Error(ErrorKind::value, "py-limited-api cannot be used with a free-threaded Python");
    }
}

Tag choose_tag(const TagRequest& request, const Interpreter& interpreter) {
    const std::string platform =
        with_underscores(text::lower(chosen_platform(request, interpreter)), "-. ");
    if (request.root_is_pure) {
        return {request.universal ? "py2.py3" : request.python_tag, "none", platform};
    }
    Tag tag = request.py_limited_api.empty()
                  ? Tag{cpython_tag(interpreter.minor), text::lower(abi_tag(interpreter)), platform}
                  : Tag{request.py_limited_api, "abi3", platform};
    if (!loads_extensions(interpreter, tag.python, tag.abi)) {
        throw Error(ErrorKind::value,
                    fmt::format("Python 3.{} cannot build a wheel tagged {}", interpreter.minor,
                                text::quoted(tag.python + "-" + tag.abi)))
            .with_hint(request.py_limited_api.empty()
                           ? ""
                           : "py-limited-api must lie between cp32 and the Python that builds");
    }
    return tag;
}

}  // namespace pyext::standards
