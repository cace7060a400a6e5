#pragma once

#include <sys/types.h>

#include <atomic>
#include <memory>
#include <string>
#include <thread>

#include "archive/zip_member.hpp"
#include "os/text.hpp"

namespace pyext::archive {

struct HeadStartPlan {
    /// A library of the interpreter's that uses libcrypto. It is loaded before libzip, so that the
    /// process gets the libcrypto that the interpreter was built for. May be empty or missing.
    std::string crypto_user;
    Strings folders;         ///< Packages whose modules are likely to be archived.
    bool with_data = false;  ///< So are all other files below them,
    Strings avoided;         ///< except in folders whose own names match one of these wildcards.
};

/// Work for a coming archive, done on a spare core while the build is busy with other things:
/// loading libzip, and compressing the files that it will probably hold. Results are found by
/// content, so a file that changes meanwhile is only a wasted guess.
class HeadStart {
public:
    HeadStart(HeadStartPlan plan, int level, unsigned threads);
    HeadStart(const HeadStart&) = delete;
    HeadStart& operator=(const HeadStart&) = delete;
    HeadStart(HeadStart&&) = delete;
    HeadStart& operator=(HeadStart&&) = delete;
    ~HeadStart();

    /// Ends the work. The result lives as long as this object.
    const Compressed& stop();
    /// The same, after letting the work finish.
    const Compressed& wait();

private:
    void work();
    [[nodiscard]] bool has_room() const;
    [[nodiscard]] bool is_data_folder(const std::string& folder) const;
    void compress_folder(const std::string& folder);
    void compress_file(const std::string& name);

    HeadStartPlan plan_;
    Compressed done_;
    std::size_t bytes_kept_ = 0;
    std::atomic<bool> is_stopping_ = false;
    pid_t owner_;
    std::unique_ptr<std::thread> thread_;
};

}  // namespace pyext::archive
