#include "os/environment.hpp"

#include <unistd.h>

#include <cstdlib>

#include "os/text.hpp"

namespace pyext::os {

Environment current_environment() {
    Environment variables;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        if (const auto [name, value, found] = text::partition(*entry, "="); found) {
            variables.emplace(name, value);
        }
    }
    return variables;
}

std::optional<std::string> get_variable(const std::string& name) {
    const char* const value = std::getenv(name.c_str());
    return value == nullptr ? std::nullopt : std::optional<std::string>(value);
}

void set_variable(const std::string& name, const std::string& value) {
    ::setenv(name.c_str(), value.c_str(), 1);
}

}  // namespace pyext::os
