#include "audit/reading/bindings.hpp"

namespace pyext::audit {

Bindings::Bindings(const Node& module) : module_(&module) {
    collect(module, module);
    for (const Node* const function : functions_) {
        bind_parameters(*function);
    }
}

void Bindings::collect(const Node& node, const Node& scope) {
    const auto bind_target = [&](const Node& target, const Node& value, bool is_item) {
        if (target.type == "Name") {
            bind(target.text, scope, {.expression = &value, .is_item = is_item});
        }
    };
    if (node.type == "Import" || node.type == "ImportFrom") {
        bind_imports(node, scope);
    } else if (node.type == "Assign") {
        for (const Node* const target : node.all("targets")) {
            bind_target(*target, node["value"], false);
        }
    } else if (node.type == "AnnAssign" || node.type == "NamedExpr") {
        bind_target(node["target"], node["value"], false);
    } else if (node.type == "withitem") {
        bind_target(node["optional_vars"], node["context_expr"], false);
    } else if (node.type == "For" || node.type == "comprehension") {
        bind_target(node["target"], node["iter"], true);
    } else if (node.type == "Call" && node["func"].type == "Name") {
        calls_.emplace(node["func"].text, &node);
    }
    const bool is_function = node.is_definition() && node.type != "ClassDef";
    if (is_function) {
        functions_.push_back(&node);
    }
    for (const Node& child : node.children) {
        collect(child, is_function ? node : scope);
    }
}

void Bindings::bind_imports(const Node& statement, const Node& scope) {
    const std::string start(static_cast<std::size_t>(statement.level), '.');
    for (const Node& name : statement.children) {
        if (name.text == "*") {
            starred_.push_back(statement.text);
        } else if (statement.type == "ImportFrom") {
            bind(name.alias.empty() ? name.text : name.alias, scope,
                 {.imported = start + statement.text + "." + name.text});
        } else if (!name.alias.empty()) {
            bind(name.alias, scope, {.imported = name.text});
        } else {
            const std::string top(text::partition(name.text, ".").before);
            bind(top, scope, {.imported = top});
        }
    }
}

void Bindings::bind_parameters(const Node& function) {
    constexpr int most_calls = 64;
    std::size_t position = 0;
    for (const Node* const parameter : function["args"].all("args")) {
        auto [call, end] = calls_.equal_range(function.text);
        if (call == end) {
            // It still hides a global of the same name.
            bind(parameter->text, function, {.imported = parameter->text});
        }
        for (int count = 0; call != end && count < most_calls; ++call, ++count) {
            bind(parameter->text, function,
                 {.expression = &call->second->argument(position, parameter->text)});
        }
        ++position;
    }
    const Node& rest = function["args"]["vararg"];
    auto [call, end] = calls_.equal_range(function.text);
    for (int count = 0; !rest.text.empty() && call != end && count < most_calls; ++call, ++count) {
        Node& tuple = tuples_.emplace_back(Node{.type = "Tuple"});
        const auto arguments = call->second->all("args");
        for (std::size_t index = position; index < arguments.size(); ++index) {
            tuple.children.push_back(*arguments[index]);
        }
        bind(rest.text, function, {.expression = &tuple});
    }
}

void Bindings::bind(const std::string& name, const Node& scope, Value value) {
    std::vector<Scoped>& scopes = names_[name];
    auto found = std::ranges::find(scopes, &scope, &Scoped::scope);
    if (found == scopes.end()) {
        found = scopes.insert(scopes.end(), {&scope, {}});
    }
    found->values.push_back(std::move(value));
}

const std::vector<Bindings::Value>* Bindings::values_of(const Node& name) const {
    const auto found = names_.find(name.text);
    if (found == names_.end()) {
        return nullptr;
    }
    const Scoped* innermost = nullptr;
    for (const Scoped& each : found->second) {
        const bool is_around = each.scope == module_ || (each.scope->line <= name.line &&
                                                         name.line <= each.scope->last_line);
        if (is_around && (innermost == nullptr || each.scope->line > innermost->scope->line)) {
            innermost = &each;
        }
    }
    return innermost == nullptr ? nullptr : &innermost->values;
}

}  // namespace pyext::audit
