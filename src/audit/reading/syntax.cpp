#include "audit/reading/syntax.hpp"

#include "audit/words.hpp"

namespace pyext::audit {

const Node& Node::argument(std::size_t position, std::string_view keywords) const {
    for (const Node& child : children) {
        if (child.role == "args" && position-- == 0) {
            return child;
        }
        if (child.role == "keywords" && is_listed(child.text, keywords)) {
            return child["value"];
        }
    }
    return none();
}

const Node& Node::none() {
    static const Node empty;
    return empty;
}

}  // namespace pyext::audit
