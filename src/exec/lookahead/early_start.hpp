#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "exec/command/parsed_command.hpp"
#include "store/local_store.hpp"

namespace pyext::exec {

/// Remembers a script's compiles, so that its next run can guess those of edited sources while the
/// script is still importing. The same script, arguments, folder and variables find the same
/// record, and nothing else does. Thread-safe.
class EarlyStart {
public:
    /// `argv` starts with the script. Gives the last run's compiles whose source is newer.
    [[nodiscard]] std::vector<Strings> begin(const Strings& argv, const Context& context);
    /// The script has issued these.
    void note(const std::vector<const ParsedCommand*>& commands);
    void save();

private:
    std::mutex lock_;
    std::optional<StoreFiles> cache_;
    std::string file_;
    std::string earlier_record_;
    std::string directory_;
    std::map<Strings, std::string> sources_;  ///< By command.
};

}  // namespace pyext::exec
