#include "repair/compiler_questions.hpp"

#include "exec/command/child.hpp"

namespace pyext::repair {

CompilerAnswer ask_compiler(const Strings& argv, const Strings& flags) {
    os::Launch launch{.argv = {}, .environment = os::current_environment()};
    (*launch.environment)["LC_ALL"] = "C";
    for (std::size_t at = 0; at < argv.size(); ++at) {
        const std::string& word = argv[at];
        if (text::is_among(word, {"-o", "-MF", "-MT", "-MQ"})) {
            ++at;
        } else if (!text::is_among(word, {"-c", "-w", "-Werror"}) && !word.starts_with("-M") &&
                   !word.starts_with("-Wp,-M") && !word.starts_with("-o") &&
                   !word.starts_with("-save-temps")) {
            launch.argv.push_back(word);
        }
    }
    extend(launch.argv, flags);
    exec::Cancel cancel;
    exec::ProcessResult ended = exec::run_child(launch, exec::Streams::captured, cancel);
    return {ended.status == 0, std::move(ended.output), std::move(ended.errors)};
}

}  // namespace pyext::repair
