#include "commands/build/script_copy.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/names.hpp"
#include "os/text.hpp"

namespace pyext::commands {

std::optional<std::string_view> python_shebang_arguments(std::string_view line) {
    constexpr std::string_view python = "python";
    if (!line.starts_with("#!")) {
        return std::nullopt;
    }
    // The last mention counts, as in `#!/opt/python/bin/env python3 -u`.
    for (auto at = line.rfind(python); at != std::string_view::npos;
         at = line.rfind(python, at - 1)) {
        const std::size_t end = line.find_first_not_of("0123456789.", at + python.size());
        const std::string_view rest = line.substr(std::min(end, line.size()));
        if (rest.empty() || rest.front() == ' ' || rest.front() == '\t') {
            return rest;
        }
    }
    return std::nullopt;
}

bool write_adjusted_script(const std::string& source, const std::string& target,
                           const std::string& interpreter) {
    // A script can be a large program, of which only the start matters.
    std::string start(8, '\0');
    start.resize(os::Descriptor::open(source, O_RDONLY).read_some(start));
    if (!text::tidy_text(start).starts_with("#!")) {
        return false;
    }
    const std::string content = text::tidy_text(os::read_file(source));
    const text::Partition lines = text::partition(content, "\n");
    const std::optional<std::string_view> arguments = python_shebang_arguments(lines.before);
    if (!arguments) {
        return false;
    }
    const std::string program = os::name_as_text(interpreter);
    if (!text::is_utf8(program) || text::contains(program, "\n")) {
        throw Error(ErrorKind::value, fmt::format("the interpreter {} cannot be named in a #! line",
                                                  text::quoted(interpreter)))
            .at(source);
    }
    const std::string byte_order_mark = start.substr(0, start.find('#'));
    os::remove_tree(target);
    os::write_file(target,
                   fmt::format("{}#!{}{}\n{}", byte_order_mark, program, *arguments, lines.after));
    return true;
}

void make_executable(const std::string& file) {
    constexpr unsigned read_and_run = 0555;
    const unsigned mode = os::status(file).mode;
    if ((mode & read_and_run) != read_and_run && ::chmod(file.c_str(), mode | read_and_run) != 0) {
        throw Error::system("cannot change the mode of", file);
    }
}

}  // namespace pyext::commands
