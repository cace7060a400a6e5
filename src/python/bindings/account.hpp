#pragma once

#include <string_view>
#include <vector>

#include "exec/progress/step.hpp"

/// What this process will next add to the account of `pyext run`.
namespace pyext::python {

void count_for_account(const std::vector<exec::Step>& steps);
void note_for_account(const std::string& note);
/// Takes the name, counts and notes from the account that a confined build has written.
void adopt_account(std::string_view account);

}  // namespace pyext::python
