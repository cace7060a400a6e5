#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "toolchain/executables.hpp"
#include "toolchain/words.hpp"

// The order of arguments is setuptools 84's. Nothing is reordered, merged or quoted: scripts rely
// on the last flag winning, on repeated libraries, and on a final flag that takes what follows it.
namespace pyext::toolchain {

struct Macro {
    enum class Action : std::uint8_t { define, undefine };

    Action action = Action::define;
    std::string name;
    std::optional<std::string> value;
};

/// What a script adds around the arguments that are formed for it.
struct ExtraArguments {
    Strings before;
    Strings after;
    bool debug = false;
};

/// -D and -U in the order given, then -I.
Strings preprocessor_options(const std::vector<Macro>& macros, const Strings& include_dirs);

/// The arguments that all sources of one `compile()` call share. `extra.after` is not among them.
Strings common_compile_arguments(const Strings& preprocessor_options, const ExtraArguments& extra);

Strings compile_command(const Strings& compiler, const Strings& common_arguments,
                        const std::string& source, const std::string& object, const Strings& after);

/// Writes to standard output if there is no `output`.
Strings preprocess_command(const Strings& preprocessor, const Strings& preprocessor_options,
                           const std::string& source, const std::optional<std::string>& output,
                           const ExtraArguments& extra);

/// The options that make the loader search `folder`.
Strings runtime_path_options(const std::string& folder, const Variables& python);

/// `folders` without Python's own library folder, if the loader searches that anyway.
Strings needed_runtime_paths(Strings folders, const Variables& python);

/// The commands of a compiler object that can link.
struct Linkers {
    Strings linker_so;
    Strings linker_so_cxx;
    Strings linker_exe;
    Strings linker_exe_cxx;
    Strings compiler_cxx;
};

enum class LinkTarget : std::uint8_t { shared, executable };

/// The program and leading flags of a link. For C++, the C++ compiler with its compile flags takes
/// the place of the linker's program.
Strings linker_for(const Linkers& linkers, LinkTarget target, std::string_view language);

/// `inputs` are the objects followed by the library options.
Strings link_command(const Strings& linker, const Strings& inputs, const std::string& output,
                     const ExtraArguments& extra);

Strings archive_command(const Strings& archiver, const std::string& output, const Strings& objects);

}  // namespace pyext::toolchain
