#pragma once

#include <map>
#include <string>

#include "audit/recording/recording.hpp"

namespace pyext::audit {

/// What the build's compilers and linkers made.
class Links {
public:
    explicit Links(const Recording& recording);

    [[nodiscard]] bool has_made(const std::string& file) const { return maker_of(file) != nullptr; }
    /// The command that made a file of that base name, or null.
    [[nodiscard]] const Fact* maker_of(const std::string& file) const;
    /// Whether another build tool has linked, and may have renamed what it made.
    [[nodiscard]] bool has_foreign_link() const { return has_foreign_link_; }

private:
    void add(const Fact& command, const Strings& argv);

    std::map<std::string, const Fact*> makers_;
    bool has_foreign_link_ = false;
};

}  // namespace pyext::audit
