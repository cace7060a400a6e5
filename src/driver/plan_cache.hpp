#pragma once

#include <memory>

#include "driver/attempts.hpp"
#include "driver/build.hpp"
#include "driver/snapshot.hpp"
#include "store/store.hpp"

namespace pyext::driver {

/// What earlier builds of a source have needed, so that the next does not fail first.
class PlanCache {
public:
    explicit PlanCache(const BuildRequest& request);

    /// Repairs only for the same files, goal, packages and tools. `changes` are those that a failed
    /// attempt has made to the source.
    [[nodiscard]] Plan recall(const Changes& changes) const;
    void remember(const Outcome& outcome, const Changes& changes) const;

private:
    [[nodiscard]] std::string key_of_repairs() const;
    [[nodiscard]] std::string key_of_requirements() const;
    /// What repairs depend on besides their key. It takes long to find, so the entry holds it.
    [[nodiscard]] std::string circumstances(const Changes& changes) const;

    const BuildRequest& request_;
    std::shared_ptr<store::Store> store_;
    bool has_repairs_;
};

}  // namespace pyext::driver
