#include "standards/scanner.hpp"

#include <fmt/format.h>

#include "os/error.hpp"

namespace pyext::standards {

Scanner::Scanner(std::string_view subject, std::string_view text)
    : subject_(subject), text_(text), rest_(text) {
    if (text.size() > max_length) {
        reject(subject, text, "it is longer than 64 KiB");
    }
}

void Scanner::expected(std::string_view expectation) const {
    reject(subject_, text_,
           fmt::format("expected {} at {}", expectation, at_end() ? "the end" : excerpt(rest_)));
}

void reject(std::string_view subject, std::string_view text, std::string_view reason) {
    throw Error(ErrorKind::value, fmt::format("invalid {} {}: {}", subject, excerpt(text), reason));
}

}  // namespace pyext::standards
