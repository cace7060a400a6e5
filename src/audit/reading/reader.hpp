#pragma once

#include <deque>
#include <functional>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "audit/reading/bindings.hpp"
#include "audit/recording/message.hpp"

namespace pyext::audit {

/// Reads a project's build scripts and tells what they could do, without running them.
///
/// All of a script is read. Of a module that it imports, the top level is read, and those functions
/// and classes whose names occur in what has been read: the rest is the package, not its build. For
/// the same reason a package's own imports are not followed; the caller reads those that run.
class Reader {
public:
    struct BadSyntax {
        std::string reason;
        int line = 0;
        std::string text{};  ///< Of that line.
    };
    /// Throws `BadSyntax`.
    using Parse = std::function<Node(const std::string& source)>;

    /// All paths are real. Files are named relative to `project`, and must lie in `tree`.
    Reader(std::string tree, std::string project, Parse parse, Send send)
        : tree_(std::move(tree)),
          project_(std::move(project)),
          search_path_{project_},
          parse_(std::move(parse)),
          send_(std::move(send)) {}

    void read_script(const std::string& file) { read(file, true); }
    /// Does nothing for a file that has been read.
    void read_module(const std::string& file) { read(file, false); }
    /// Reads an in-tree PEP 517 backend, with its hooks.
    void read_backend(const std::string& module, const Strings& folders);
    /// Until this is called, modules are only loaded. Returns whether any was; they then wait for
    /// `read_postponed`, which a fork can call while the build goes on.
    [[nodiscard]] bool stop_postponing();
    void read_postponed();
    /// Sends a file's text, for the report to quote. Empty if it cannot be read.
    std::string quote(const std::string& file);

private:
    struct Module {
        std::string file;
        std::string name;  ///< As reports give it.
        bool is_script = false;
        bool is_in_package = false;
        Node tree{};
        std::optional<Bindings> bindings{};
        std::unordered_map<std::string, std::string> hooks{};  ///< Commands, by class.
    };
    struct Work {
        const Module* module;
        const Node* node;
    };

    void read(const std::string& file, bool is_script);
    /// The project's files that importing a dotted name runs. `folders` replace the search path.
    [[nodiscard]] Strings files_of(const std::string& module, const Strings& folders) const;
    void analyse(Module& module, const std::string& source);
    void finish_work();
    void visit(const Module& module, const Node& node, Route route);
    void visit_import(const Module& module, const Node& node, const Origin& origin);
    void visit_expression(const Module& module, const Node& node, const Origin& origin);
    void mention(const std::string& name);

    std::string tree_;
    std::string project_;
    Strings search_path_;
    Parse parse_;
    Send send_;
    std::deque<Module> modules_;
    std::set<std::string> files_;
    std::size_t bytes_ = 0;
    std::deque<Work> work_;
    int branches_ = 0;  ///< The `if` statements around the node being visited.
    bool postpones_ = true;
    std::vector<std::pair<Module*, std::string>> postponed_;
    bool is_working_ = false;
    std::unordered_set<std::string> mentioned_;
    std::unordered_multimap<std::string, Work> unmentioned_;
};

}  // namespace pyext::audit
