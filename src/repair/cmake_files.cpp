#include "repair/cmake_files.hpp"

#include <ranges>

#include "os/files.hpp"
#include "os/text.hpp"
#include "standards/version.hpp"

namespace pyext::repair {

bool is_cmake_file(const std::string& name) {
    return name.starts_with("CMakeLists.txt") || name.ends_with(".cmake");
}

bool asks_for_old_cmake(const std::string& file) {
    std::string code;
    for (const std::string& line : text::split(text::lower(os::read_regular_file(file)), "\n")) {
        code += text::join(text::split(text::partition(line, "#").before), "");
    }
    for (const char* const start : {"cmake_minimum_required(version", "cmake_policy(version"}) {
        const Strings pieces = text::split(text::replace(code, "\"", ""), start);
        for (const std::string& rest : pieces | std::views::drop(1)) {
            const std::string range = rest.substr(0, rest.find_first_not_of("0123456789."));
            const auto last = standards::Version::try_parse(text::rpartition(range, "...").after);
            if (last && *last < standards::Version::parse("3.5")) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace pyext::repair
