#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <vector>

#include "audit/reading/syntax.hpp"
#include "os/text.hpp"

namespace pyext::audit {

/// What the names of one module may stand for. The order of statements is ignored, so a name has
/// every value that its scope gives it: by assignment, as a loop's variable or as a parameter.
class Bindings {
public:
    struct Value {
        const Node* expression = nullptr;
        std::string imported{};  ///< The full name, if there is no expression.
        bool is_item = false;    ///< It is one of the expression's items.
    };

    /// `module` must outlive this.
    explicit Bindings(const Node& module);

    /// In the innermost scope that binds the name; null if none does.
    [[nodiscard]] const std::vector<Value>* values_of(const Node& name) const;
    /// The modules of `from MODULE import *`.
    [[nodiscard]] const Strings& starred() const { return starred_; }

private:
    struct Scoped {
        const Node* scope;
        std::vector<Value> values;
    };

    void collect(const Node& node, const Node& scope);
    void bind_imports(const Node& statement, const Node& scope);
    void bind_parameters(const Node& function);
    void bind(const std::string& name, const Node& scope, Value value);

    const Node* module_;
    std::unordered_map<std::string, std::vector<Scoped>> names_;
    std::unordered_multimap<std::string, const Node*> calls_;
    std::vector<const Node*> functions_;
    std::deque<Node> tuples_;  ///< What `*args` stands for.
    Strings starred_;
};

}  // namespace pyext::audit
