#pragma once

#include <set>
#include <string>

#include "audit/record.hpp"

namespace pyext::audit {

/// What the build's compilers and linkers made.
class Links {
public:
    explicit Links(const Record& record);

    [[nodiscard]] bool has_made(const std::string& file) const;
    /// Whether another build tool has linked, and may have renamed what it made.
    [[nodiscard]] bool has_foreign_link() const { return has_foreign_link_; }

private:
    void add(const Strings& argv);

    std::set<std::string> names_;
    bool has_foreign_link_ = false;
};

}  // namespace pyext::audit
