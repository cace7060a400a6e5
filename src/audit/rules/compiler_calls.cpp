#include "audit/rules/compiler_calls.hpp"

#include <set>

#include "audit/report/summary.hpp"
#include "audit/rules/programs.hpp"
#include "audit/words.hpp"
#include "os/path.hpp"
#include "toolchain/invocation.hpp"

namespace pyext::audit {
namespace {

using toolchain::Invocation;

class CallList {
public:
    explicit CallList(const CheckContext& at) : at_(at), extensions_(extensions_in(at.recording)) {
        for (const Extension& extension : extensions_) {
            for (const std::string& source : extension["sources"]) {
                // A Cython source reaches the compiler under another suffix.
                by_stem_.emplace(path::without_extension(at.paths.resolve(source)), &extension);
            }
            by_module_.emplace(text::rpartition(extension.name(), ".").after, &extension);
        }
        for (const Fact& fact : at.recording.all(Kind::read)) {
            if (fact.provenance == Provenance::shipped) {
                shipped_.insert(fact.field(0));
            }
        }
    }

    void add_command(const Fact& fact, const std::string& directory, const Strings& argv) {
        const Invocation invocation = argv.empty() ? Invocation() : toolchain::analyse(argv);
        if (invocation.kind != Invocation::Kind::other ||
            (!argv.empty() &&
             purpose_of(path::basename(argv.front()), argv) == Purpose::compiler)) {
            for (const std::string& word : argv) {
                if (word.ends_with(".c") || toolchain::is_cxx_source(word)) {
                    add_compile(fact, path::normalize(path::join(directory, word)), argv);
                }
            }
        }
        if (invocation.kind == Invocation::Kind::link) {
            const std::string file = path::basename(invocation.output.read(argv));
            const auto owner = by_module_.find(std::string(text::partition(file, ".").before));
            if (owner != by_module_.end() && fact.kind == Kind::command) {
                linked_.insert(owner->second);
                steps_.push_back({place_of(*owner->second), "", argv, true, file});
            }
        }
    }

    std::vector<CompilerCall> finish() {
        for (const Extension& extension : extensions_) {
            if (!compiled_.contains(&extension)) {
                imply_compiles(extension);
            }
            if (!linked_.contains(&extension)) {
                Strings argv{"cc"};
                for (const std::string& folder : extension["runtime_library_dirs"]) {
                    argv.push_back("-Wl,-rpath," + folder);
                }
                extend(argv, extension["extra_link_args"]);
                steps_.push_back({place_of(extension), "", std::move(argv), true});
            }
        }
        return std::move(steps_);
    }

private:
    void add_compile(const Fact& fact, const std::string& source, const Strings& argv) {
        if (const auto owner = by_stem_.find(path::without_extension(source));
            owner != by_stem_.end()) {
            compiled_.insert(owner->second);
            steps_.push_back({place_of(*owner->second), source, argv, true});
        } else if (shipped_.contains(source)) {
            steps_.push_back({fact.origin.place, source, argv});
        }
    }

    [[nodiscard]] Place place_of(const Extension& extension) {
        const auto [entry, is_new] = places_.try_emplace(&extension);
        if (is_new) {
            entry->second = at_.extent_of({{.origin = {extension.place}}});
        }
        return entry->second;
    }

    void imply_compiles(const Extension& extension) {
        for (const std::string& source : extension["sources"]) {
            const bool is_cxx = toolchain::is_cxx_source(source);
            const Strings chosen = at_.recording.property(is_cxx ? "CXXFLAGS" : "CFLAGS");
            Strings argv{"cc"};
            extend(argv,
                   text::split(text::join(
                       chosen.empty() ? at_.recording.property("python_compile") : chosen, " ")));
            for (const std::string& macro : extension["define_macros"]) {
                argv.push_back("-D" + macro);
            }
            extend(argv, extension["extra_compile_args"]);
            steps_.push_back({place_of(extension), at_.paths.resolve(source), argv, true});
        }
    }

    const CheckContext& at_;
    std::vector<Extension> extensions_;
    std::map<std::string, const Extension*> by_stem_;
    std::map<std::string, const Extension*> by_module_;
    std::map<const Extension*, Place> places_;
    std::set<std::string> shipped_;
    std::set<const Extension*> compiled_;
    std::set<const Extension*> linked_;
    std::vector<CompilerCall> steps_;
};

}  // namespace

std::vector<CompilerCall> compiler_calls(const CheckContext& at) {
    CallList list(at);
    for (const Fact& fact : at.recording.all(Kind::command)) {
        list.add_command(fact, fact.field(0), fact.fields_from(1));
    }
    for (const Fact& fact : at.recording.all(Kind::run)) {
        if (fact.is_from_kernel && !fact.is_engines && !is_listed(fact.program, "cc1* as pyext")) {
            list.add_command(fact, fact.directory, fact.fields);
        }
    }
    return list.finish();
}

}  // namespace pyext::audit
