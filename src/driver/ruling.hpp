#pragma once

#include "check/inspection.hpp"
#include "check/sdist_record.hpp"
#include "repair/evidence.hpp"

/// Holds what an attempt has built against the checks, in that attempt's own Python, and so under
/// its confinement.
namespace pyext::driver {

struct Product {
    check::Built built{};
    /// Anything else is refused only after a repair.
    bool is_wheel = true;
    int python = 0;  ///< Its minor version.
    Strings failed_extensions{};
    std::string numpy{};  ///< The version that the script has imported, if any.
    std::vector<repair::Applied> repairs{};
    std::optional<check::SdistRecord> record{};
};

struct Ruling {
    bool has_passed = true;
    std::vector<repair::Evidence> evidence{};  ///< For the journal.
};

[[nodiscard]] Ruling rule_on(Product product, const ipc::Record& attempt);

/// For a build without repairs: only adds to its evidence the extensions that it has gone without.
void note_lost_extensions(const Product& product, const ipc::Record& attempt);

}  // namespace pyext::driver
