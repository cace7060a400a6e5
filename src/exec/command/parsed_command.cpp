#include "exec/command/parsed_command.hpp"

#include <algorithm>

#include "exec/command/prefix_map.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "toolchain/flag_table.hpp"
#include "toolchain/nvcc/expansion.hpp"
#include "toolchain/shell.hpp"

namespace pyext::exec {

ParsedCommand::ParsedCommand(Action issued)
    : action(std::move(issued)), argv(action.argv), invocation(toolchain::analyse(argv)) {
    if (invocation.is_nvcc && invocation.program_words == 1 && invocation.kind != Kind::other) {
        argv = toolchain::expand_nvcc_command(argv, context().directory, context().environment);
        invocation = toolchain::analyse(argv);
    }
    const std::size_t given_words = argv.size();
    // Link-time optimisation compiles during the link, and so does a device link.
    if (is_compile() || (is_link() && (invocation.has_opaque_output || invocation.is_nvcc))) {
        add_prefix_maps();
    }
    if (is_compile()) {
        add_launcher();
    }
    if (argv.size() != given_words) {
        invocation = toolchain::analyse(argv);
    }
    refusal = find_refusal();
}

bool ParsedCommand::note_launcher(const std::string& program) {
    const toolchain::ProgramRole role = toolchain::program_role(program);
    has_own_cache |= role == toolchain::ProgramRole::caching_launcher;
    is_remote |= role == toolchain::ProgramRole::remote_launcher;
    return role == toolchain::ProgramRole::caching_launcher ||
           role == toolchain::ProgramRole::remote_launcher;
}

void ParsedCommand::recognise(
    const std::function<toolchain::ProgramKind(const std::string&)>& kind_of) {
    using toolchain::ProgramKind;
    if (invocation.kind == Kind::other) {
        return;
    }
    const std::string& name = argv[invocation.program_words - 1];
    std::size_t launchers = 0;
    for (std::size_t word = 0; word + 1 < invocation.program_words; ++word) {
        launchers += note_launcher(argv[word]) ? 1 : 0;
    }
    Strings candidates = {name};
    if (!text::contains(name, "/")) {
        candidates.clear();
    }
    for (const std::string& folder : text::split(context().variable("PATH"), ":")) {
        candidates.push_back(path::join(folder, path::basename(name)));
    }
    // A launcher may pose as a compiler, through a link; it then runs the next one on PATH.
    for (const std::string& candidate : candidates) {
        const std::string file = context().resolve(candidate);
        if (((candidate == name && text::contains(name, "/")) || os::is_executable_file(file)) &&
            !note_launcher(path::real(file))) {
            const ProgramKind kind = kind_of(file);
            const bool is_driver = invocation.is_nvcc
                                       ? kind == ProgramKind::nvcc
                                       : kind == ProgramKind::gcc || kind == ProgramKind::clang;
            compiler = is_driver && launchers + 1 == invocation.program_words
                           ? kind
                           : ProgramKind::unknown;
            break;
        }
    }
    if (!refusal && compiler == ProgramKind::unknown) {
        refusal = is_wrapper() ? Why{Reason::wrapper, argv.front()} : Why{Reason::launcher};
    } else if (!refusal && compiler == ProgramKind::clang &&
               !invocation.unsupported_by_clang.empty()) {
        refusal = {Reason::unsupported, invocation.unsupported_by_clang};
    }
}

void ParsedCommand::add_prefix_maps() {
    if (!context().options.portable_paths) {
        return;
    }
    // Compilers for other languages need not know the flag. nvcc passes it on.
    if (invocation.is_nvcc
            ? !invocation.unsupported.empty()
            : is_compile() && (invocation.inputs.size() != 1 || !invocation.is_c_family)) {
        return;
    }
    const PrefixMap prefixes(context());
    Strings maps;
    for (const PrefixMap::Root& root : prefixes.all()) {
        const auto covers_root = [&](const std::string& from) {
            return root.folder.starts_with(from);
        };
        std::string map = "-ffile-prefix-map=" + root.folder + "=" + std::string(root.replacement);
        const bool can_be_passed = !invocation.is_nvcc || toolchain::is_plain_word(map);
        map.insert(0, invocation.is_nvcc ? "-Xcompiler=" : "");
        // Below a wrapper they are there already.
        if (text::is_among(map, argv)) {
            own_maps.push_back(std::move(map));
        } else if (!can_be_passed || std::ranges::any_of(invocation.mapped_folders, covers_root)) {
            has_foreign_map = true;
        } else {
            maps.push_back(own_maps.emplace_back(std::move(map)));
        }
    }
    // In front, so that a narrower map among the flags still wins.
    argv.insert(argv.begin() + static_cast<std::ptrdiff_t>(invocation.program_words), maps.begin(),
                maps.end());
}

void ParsedCommand::add_launcher() {
    const Strings& launcher = context().options.launcher;
    if (!launcher.empty() && path::basename(launcher.front()) != path::basename(argv.front())) {
        argv.insert(argv.begin(), launcher.begin(), launcher.end());
    }
}

Why ParsedCommand::find_refusal() const {
    if (invocation.kind == Kind::other) {
        return {Reason::not_a_compile};
    }
    if (!invocation.unsupported.empty()) {
        return {Reason::unsupported, invocation.unsupported};
    }
    for (const char* name : {"DEPENDENCIES_OUTPUT", "SUNPRO_DEPENDENCIES", "GCC_COMPARE_DEBUG",
                             "CCC_OVERRIDE_OPTIONS"}) {
        if (context().environment.contains(name)) {
            return {Reason::unsupported, name};
        }
    }
    if (invocation.is_nvcc) {
        if (std::string name = toolchain::unsupported_nvcc_variable(context().environment);
            !name.empty()) {
            return {Reason::unsupported, std::move(name)};
        }
    }
    for (const std::string& file : {output(), dependency_file()}) {
        if (file == "-" || file.starts_with("/dev/") || file.ends_with("/")) {
            return {Reason::unsupported, file};
        }
    }
    return {};
}

std::string ParsedCommand::dependency_file() const {
    if (!invocation.writes_dependencies) {
        return {};
    }
    return invocation.dependency_file ? invocation.dependency_file->read(argv)
                                      : path::without_extension(output()) + ".d";
}

std::string ParsedCommand::label() const {
    if (is_compile()) {
        return source();
    }
    if (is_link()) {
        return path::basename(output());
    }
    return argv.empty() ? std::string() : path::basename(argv.front());
}

std::string ParsedCommand::signature() const {
    Strings fields = argv;
    if (invocation.kind != Kind::other) {
        invocation.output.write(fields, path::basename(output()));
    }
    fields.push_back(context().directory);
    return store::digest_of_fields(fields);
}

}  // namespace pyext::exec
