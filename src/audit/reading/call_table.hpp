#pragma once

#include <vector>

#include "audit/reading/evaluation.hpp"
#include "audit/recording/message.hpp"

namespace pyext::audit {

/// The effects that a call, a subscript or a comparison would have, in this round of `evaluation`.
/// They have no origin yet.
[[nodiscard]] std::vector<Message> effects_of(const Node& expression, Evaluation& evaluation);

}  // namespace pyext::audit
