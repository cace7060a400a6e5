#pragma once

#include <functional>
#include <string>

#include "exec/command/action.hpp"
#include "exec/command/reason.hpp"
#include "toolchain/invocation.hpp"
#include "toolchain/program_kind.hpp"

namespace pyext::exec {

/// Where a source's partitions are optimised: as a part of its compile, or of the link.
enum class Split : std::uint8_t { none, into_object, at_link };

/// An action, understood and completed.
struct ParsedCommand {
    explicit ParsedCommand(Action issued);

    Action action;
    /// As it runs: with the launcher and the prefix maps that the options add.
    Strings argv;
    toolchain::Invocation invocation;  ///< Of `argv`.
    /// Why it must run just as it is, neither ahead of time nor from the cache.
    Why refusal{};
    /// The role of any launcher among the program's words.
    bool has_own_cache = false;
    bool is_remote = false;
    /// `gcc`, `clang` or `nvcc`, behind any launcher; else it is a wrapper. `recognise` sets it.
    toolchain::ProgramKind compiler = toolchain::ProgramKind::unknown;
    /// The words by which `--portable-paths` maps folders.
    Strings own_maps{};
    /// Whether `--portable-paths` left a folder to a map that the flags already had.
    bool has_foreign_map = false;
    /// How `--fast` may split it, if its source turns out to be long.
    Split split = Split::none;
    /// For such a link: the plain compile of the object that it is to optimise.
    Strings split_compile{};
    /// The includes that are to come from a precompiled header; usually none.
    std::string opening{};

    /// Finds out what the program really is, by `kind_of` its file, and refuses any but a known
    /// one.
    void recognise(const std::function<toolchain::ProgramKind(const std::string&)>& kind_of);

    /// Whether its program is no compiler that is known, but may start one.
    [[nodiscard]] bool is_wrapper() const {
        return invocation.kind != Kind::other && compiler == toolchain::ProgramKind::unknown &&
               !has_own_cache && !is_remote;
    }
    /// Whether pyext runs the compiler's stages itself, which can change the output's bytes.
    [[nodiscard]] bool has_stages() const {
        return compiler == toolchain::ProgramKind::nvcc || split != Split::none;
    }
    /// A C source's opening is taken out of it. A C++ source's is read again, to no effect.
    [[nodiscard]] bool replaces_opening() const {
        return !opening.empty() && source().ends_with(".c");
    }
    [[nodiscard]] const Context& context() const { return *action.context; }
    [[nodiscard]] bool is_compile() const { return invocation.kind == Kind::compile; }
    [[nodiscard]] bool is_link() const { return invocation.kind == Kind::link; }

    /// For compiles.
    [[nodiscard]] const std::string& source() const { return argv[invocation.inputs.front()]; }
    /// For compiles and links.
    [[nodiscard]] std::string output() const { return invocation.output.read(argv); }
    /// Empty if it writes none.
    [[nodiscard]] std::string dependency_file() const;
    /// What messages call it: the source, the linked file or the program.
    [[nodiscard]] std::string label() const;
    /// Equal for commands that differ in nothing but the folder of their output.
    [[nodiscard]] std::string signature() const;

private:
    using Kind = toolchain::Invocation::Kind;
    void add_prefix_maps();
    void add_launcher();
    [[nodiscard]] bool note_launcher(const std::string& program);
    [[nodiscard]] Why find_refusal() const;
};

}  // namespace pyext::exec
