#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace pyext::audit {

/// A node of CPython's syntax tree, with the names of its `ast` module. A string or bytes constant
/// has the type "Text".
struct Node {
    std::string type{};
    std::string role{};   ///< The field of the parent that holds it.
    std::string text{};   ///< Its identifier, or a constant's value.
    std::string alias{};  ///< What follows `as` in an import.
    int level = 0;        ///< The dots of a relative import.
    bool is_stored = false;
    int line = 0;
    int last_line = 0;
    std::vector<Node> children{};

    [[nodiscard]] std::vector<const Node*> all(std::string_view wanted) const {
        std::vector<const Node*> found;
        for (const Node& child : children) {
            if (child.role == wanted) {
                found.push_back(&child);
            }
        }
        return found;
    }

    /// An empty node if there is none, here and below.
    [[nodiscard]] const Node& operator[](std::string_view wanted) const {
        const auto found = std::ranges::find(children, wanted, &Node::role);
        return found == children.end() ? none() : *found;
    }

    /// Of a call, by position or else by one of the `keywords`.
    [[nodiscard]] const Node& argument(std::size_t position, std::string_view keywords = {}) const;

    [[nodiscard]] bool is_definition() const {
        return type == "FunctionDef" || type == "AsyncFunctionDef" || type == "ClassDef";
    }
    [[nodiscard]] bool is_sequence() const {
        return type == "List" || type == "Tuple" || type == "Set";
    }

    [[nodiscard]] static const Node& none();
};

}  // namespace pyext::audit
