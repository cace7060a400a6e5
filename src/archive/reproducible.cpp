#include "archive/reproducible.hpp"

#include <algorithm>

#include "os/environment.hpp"
#include "os/error.hpp"
#include "os/text.hpp"

namespace pyext::archive {

std::int64_t archive_time() {
    const std::string epoch = os::get_variable("SOURCE_DATE_EPOCH").value_or("");
    if (text::strip(epoch).empty()) {
        return earliest_archive_time;
    }
    const auto seconds = text::to_integer(text::strip(epoch));
    if (!seconds) {
        throw Error(ErrorKind::option, "SOURCE_DATE_EPOCH must be a whole number of seconds, not " +
                                           text::quoted(epoch));
    }
    return std::max<std::int64_t>(*seconds, earliest_archive_time);
}

}  // namespace pyext::archive
