#include "repair/english.hpp"

#include <fcntl.h>

#include "os/child_process.hpp"
#include "os/descriptor.hpp"
#include "os/error.hpp"

namespace pyext::repair {
namespace {

bool is_english(std::string_view locale) {
    const std::string_view language = locale.substr(0, locale.find_first_of("_.:@"));
    return language.empty() || language == "en" || language == "C" || language == "POSIX";
}

bool asks_for_english(const os::Environment& variables) {
    std::string locale;
    for (const char* const name : {"LC_ALL", "LC_MESSAGES", "LANG"}) {
        locale = locale.empty() ? os::value_in(variables, name) : locale;
    }
    const std::string languages = os::value_in(variables, "LANGUAGE");
    // English has no catalogue, so gettext goes on to the next language in the list.
    return text::contains(languages, ":") ? false
                                          : is_english(languages.empty() ? locale : languages);
}

}  // namespace

std::string errors_in_english(const Strings& argv, std::string_view errors) try {
    os::Environment variables = os::current_environment();
    if (asks_for_english(variables)) {
        return std::string(errors);
    }
    if (const std::string all = os::value_in(variables, "LC_ALL"); !all.empty()) {
        variables["LC_CTYPE"] = all;
    }
    variables.erase("LC_ALL");
    variables.erase("LANGUAGE");
    variables["LC_MESSAGES"] = "C";
    const os::Descriptor nothing(::open("/dev/null", O_RDWR | O_CLOEXEC));
    os::Pipe pipe = os::make_pipe();
    os::ChildProcess child({.argv = argv,
                            .environment = std::move(variables),
                            .input = nothing.get(),
                            .output = nothing.get(),
                            .errors = pipe.writer.get()});
    pipe.writer.reset();
    const std::string english = pipe.reader.read_all();
    return child.wait().status != 0 ? english : std::string(errors);
} catch (const Error&) {
    return std::string(errors);
}

}  // namespace pyext::repair
