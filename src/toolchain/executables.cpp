#include "toolchain/executables.hpp"

#include <fmt/format.h>

#include <initializer_list>

#include "os/error.hpp"
#include "os/text.hpp"
#include "toolchain/flag_table.hpp"

namespace pyext::toolchain {
namespace {

class ToolSettings {
public:
    ToolSettings(const Variables& python, const Variables& environment)
        : python_(python), environment_(environment) {}

    std::string recorded(const std::string& name) const {
        if (auto value = python_(name)) {
            return *value;
        }
        throw Error(ErrorKind::platform,
                    fmt::format("this Python's build configuration has no {}", name));
    }

    /// A variable that is set replaces Python's value, even when it is empty.
    std::string chosen(const std::string& name, const std::string& python_name) const {
        const auto value = environment_(name);
        return value ? *value : recorded(python_name);
    }

    std::string chosen(const std::string& name) const { return chosen(name, name); }

    std::string with_flags(std::string command, std::initializer_list<const char*> names) const {
        for (const char* name : names) {
            if (const auto flags = environment_(name); flags && !flags->empty()) {
                command += ' ' + *flags;
            }
        }
        return command;
    }

    /// Where Python links through its C compiler, a new CC links too. CXX has no such rule.
    std::string c_linker() const {
        std::string linker = chosen("LDSHARED");
        const std::string python_cc = recorded("CC");
        if (!environment_("LDSHARED") && linker.starts_with(python_cc)) {
            linker.replace(0, python_cc.size(), chosen("CC"));
        }
        return linker;
    }

private:
    const Variables& python_;
    const Variables& environment_;
};

}  // namespace

std::string without_debug_flags(const std::string& flags) {
    Strings words = text::split(flags, " ");
    std::erase_if(words,
                  [](const std::string& word) { return find_flag(word).role == FlagRole::debug; });
    return text::join(words, " ");
}

std::map<std::string, std::string> configured_executables(const Variables& python,
                                                          const Variables& environment) {
    const ToolSettings settings(python, environment);
    const std::string cc = settings.chosen("CC");
    const std::string cxx = settings.chosen("CXX");
    const std::string c_command =
        settings.with_flags(cc + ' ' + settings.chosen("CFLAGS"), {"CPPFLAGS"});
    const std::string cxx_command =
        settings.with_flags(cxx + ' ' + settings.chosen("CXXFLAGS", "CFLAGS"), {"CPPFLAGS"});
    const std::string position_independent = ' ' + settings.recorded("CCSHARED");
    return {
        {"preprocessor",
         settings.with_flags(environment("CPP").value_or(cc + " -E"), {"CPPFLAGS"})},
        {"compiler", c_command},
        {"compiler_so", c_command + position_independent},
        {"compiler_cxx", cxx_command},
        {"compiler_so_cxx", cxx_command + position_independent},
        {"linker_so", settings.with_flags(settings.c_linker(), {"LDFLAGS", "CFLAGS", "CPPFLAGS"})},
        {"linker_so_cxx",
         settings.with_flags(settings.chosen("LDCXXSHARED"), {"LDFLAGS", "CXXFLAGS", "CPPFLAGS"})},
        {"linker_exe", cc},
        {"linker_exe_cxx", cxx},
        {"archiver", settings.chosen("AR") + ' ' + settings.chosen("ARFLAGS")},
    };
}

}  // namespace pyext::toolchain
