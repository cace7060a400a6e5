#pragma once

#include <optional>
#include <string>

#include "audit/reading/bindings.hpp"

namespace pyext::audit {

/// Works out what expressions would give, without running anything. Where a name may have several
/// values, each round takes the next of them.
class Evaluation {
public:
    explicit Evaluation(const Bindings& bindings) : bindings_(bindings) {}

    /// False once every value that was met has had its turn.
    bool next_round();

    /// Such as "os.system", or "socket.socket().connect" for a method of what a call returns.
    [[nodiscard]] std::string name_of(const Node& node);
    /// With `unknown_text` for the parts that cannot be known, and "~" for the home folder.
    [[nodiscard]] std::string text_of(const Node& node);
    /// Nothing unless it is a list or the like.
    [[nodiscard]] std::optional<Strings> items_of(const Node& node);
    /// Whether this very expression decodes, unpacks or unscrambles a string.
    [[nodiscard]] bool is_decoder(const Node& node);
    /// Whether its value comes from such an expression.
    [[nodiscard]] bool is_decoded(const Node& node);

private:
    /// Counts a step. False when the round has had too many, as names may refer to themselves.
    bool may_go_on() { return ++steps_ < most_steps; }
    [[nodiscard]] std::size_t choose(std::size_t among);
    /// Follows names to an expression. An imported name is left as it is.
    [[nodiscard]] const Node& resolve(const Node& node);
    const Node& resolve(Node&&) = delete;
    [[nodiscard]] std::string name_of_call(const Node& call);
    [[nodiscard]] std::string text_of_call(const Node& call);
    [[nodiscard]] std::string text_of_operation(const Node& operation);

    static constexpr int most_steps = 500;
    const Bindings& bindings_;
    std::size_t round_ = 0;
    std::size_t rounds_ = 1;
    int steps_ = 0;
};

}  // namespace pyext::audit
