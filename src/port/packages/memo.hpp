#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>

#include "store/store.hpp"

namespace pyext::port {

/// The answers that one search has got. Those of a search that has succeeded are kept for an hour,
/// in which the same search starts no program.
class Memo {
public:
    /// Without a `key`, nothing outlasts the run.
    Memo(const settings::Settings& settings, std::optional<std::string> key);

    /// Null if it is not known.
    [[nodiscard]] const Strings* find(const Strings& question);
    const Strings& note(const Strings& question, Strings answer);
    const Strings& recall(const Strings& question, const std::function<Strings()>& ask);

    void mark_successful() { is_successful_ = true; }
    /// Does nothing unless the search was successful.
    void keep() const;

private:
    using Answers = std::map<std::string, Strings>;

    std::shared_ptr<store::Store> store_;
    std::string key_;
    std::uint64_t started_;  ///< When the oldest answer was got, in seconds.
    bool is_successful_ = false;
    Answers earlier_;
    Answers answers_;
};

}  // namespace pyext::port
