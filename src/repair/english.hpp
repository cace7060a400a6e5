#pragma once

#include <string>
#include <string_view>

#include "os/text.hpp"

namespace pyext::repair {

/// `argv` has failed with `errors`. If the user's locale asks for another language, this runs it
/// once more, unseen, for the English messages that repairs are chosen by.
[[nodiscard]] std::string errors_in_english(const Strings& argv, std::string_view errors);

}  // namespace pyext::repair
