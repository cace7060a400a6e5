#include "os/error.hpp"

#include <system_error>
#include <utility>

#include "os/text.hpp"

namespace pyext {

Error::Error(ErrorKind kind, std::string message) : kind_(kind), message_(std::move(message)) {
    compose();
}

Error Error::system(std::string_view action, std::string_view path, int code) {
    constexpr std::size_t longest_shown = 1000;
    const std::string shown =
        text::quoted(path.substr(0, longest_shown)) + (path.size() > longest_shown ? "..." : "");
    Error error(ErrorKind::system,
                std::string(action) + " " + shown + ": " + std::generic_category().message(code));
    error.system_code_ = code;
    error.path_ = path;
    return error;
}

Error Error::at(std::string_view where, int line) const {
    Error copy = *this;
    copy.where_ = text::printable(where);
    if (line > 0) {
        copy.where_ += ":" + std::to_string(line);
    }
    copy.compose();
    return copy;
}

Error Error::with_hint(std::string hint) const {
    Error copy = *this;
    copy.hint_ = std::move(hint);
    copy.compose();
    return copy;
}

void Error::compose() {
    text_ = where_.empty() ? message_ : where_ + ": " + message_;
    if (!hint_.empty()) {
        text_ += "\n  hint: " + hint_;
    }
}

}  // namespace pyext
