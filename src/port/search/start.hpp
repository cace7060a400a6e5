#pragma once

#include "port/report/report.hpp"
#include "port/search/trials.hpp"

/// Getting the selection to where uv can install it.
namespace pyext::port {

/// Selects all that `input` lists. A pin that neither has a wheel nor builds moves up.
void select_listed(Search& search, Trials& trials, const Input& input, Report& report);

/// Resolves the selection, to which it adds the pins of constraints that turn out to apply.
[[nodiscard]] Resolution resolve_selection(Search& search, Trials& trials, const Input& input,
                                           Report& report);

/// Gives a package's choice a new floor, and tells the user.
void move_to(Search& search, const std::string& package, const Release& release,
             const std::string& reason);

}  // namespace pyext::port
