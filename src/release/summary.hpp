#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/text.hpp"

namespace pyext::release {

struct SummaryRow {
    std::string file;  ///< Its name, or what it would have been for.
    std::string tag{};
    std::uint64_t size = 0;  ///< 0 if there is no file.
    std::string result{};
};

struct Summary {
    std::vector<SummaryRow> rows{};
    Strings left_out{};  ///< Pythons that pyext does not serve.
    Strings bundled{};   ///< Libraries in the wheels, with their licences.
    std::string output{};
    Strings strangers{};  ///< Archives in `output` that this release has not written.
    Strings remarks{};
    bool has_passed = false;

    /// The table and the closing lines.
    [[nodiscard]] std::string text() const;
};

}  // namespace pyext::release
