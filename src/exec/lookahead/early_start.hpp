#pragma once

#include <map>
#include <mutex>
#include <string>
#include <vector>

#include "exec/command/parsed_command.hpp"
#include "store/store.hpp"

namespace pyext::exec {

/// Remembers a script's compiles, so that its next run can guess those of edited sources while the
/// script is still importing. The same script, arguments, folder and variables find the same
/// record, and nothing else does. Thread-safe.
class EarlyStart {
public:
    /// Without a store it does nothing.
    explicit EarlyStart(store::Store* store) : store_(store) {}

    /// `argv` starts with the script. Gives the last run's compiles whose source is newer.
    [[nodiscard]] std::vector<Strings> begin(const Strings& argv, const Context& context);
    /// The script has issued these.
    void note(const std::vector<const ParsedCommand*>& commands);
    void save();

private:
    store::Store* store_;
    std::mutex lock_;
    std::string key_;  ///< Empty until `begin`.
    std::string earlier_record_;
    std::string directory_;
    std::map<Strings, std::string> sources_;  ///< By command.
};

}  // namespace pyext::exec
