#pragma once

#include <atomic>
#include <string>
#include <string_view>
#include <vector>

#include "os/files.hpp"
#include "os/process.hpp"
#include "os/shared_memory.hpp"
#include "preload/log_format.hpp"

namespace pyext::exec {

/// Receives what one command and its children read and look for; see src/preload.
class FileLog {
public:
    struct Entry {
        preload::Operation operation;
        preload::Answer answer;
        bool is_fresh;
        std::uint32_t program;  ///< For `started`, the number that its own entries will carry.
        std::string_view subject;
        std::string_view real_path;  ///< For `resolved`.
        os::FileStatus status;

        [[nodiscard]] bool is_read_of_file() const {
            return operation == preload::Operation::read && status.type == os::FileType::regular;
        }
    };

    /// Throws if the system has no shared memory to give.
    FileLog(const std::string& directory, const std::string& redirect_folder);

    void forbid_scripts() { header_->forbids_scripts = true; }
    /// Has a compiler that is started to make `output` replaced by `launcher`; see `LogHeader`.
    void intercept_compilers(const Strings& launcher, const std::string& output);

    /// Makes the command load `library` and write here.
    void attach(os::Launch& launch, const std::string& library) const;
    /// How many commands it has been attached to.
    [[nodiscard]] int launches() const { return launches_; }

    /// What has been written so far, in order; the command may still be running. The last entry is
    /// `lost` if there was more.
    [[nodiscard]] std::vector<Entry> entries() const;
    /// The same from `place`, which starts at 0 and is moved past all that is not `lost`.
    [[nodiscard]] std::vector<Entry> entries_from(std::uint64_t& place) const;

private:
    os::SharedMemory memory_;
    preload::LogHeader* header_;
    mutable std::atomic<int> launches_ = 0;
};

}  // namespace pyext::exec
