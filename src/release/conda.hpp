#pragma once

#include <optional>

#include "release/options.hpp"
#include "release/tools.hpp"

namespace pyext::release {

/// Installs conda-forge's packages into the cache, once. What it hands out lasts as long as it
/// does.
class Conda {
public:
    /// `python` runs the installer.
    Conda(const Options& options, interpreters::TargetPython python);

    struct Request {
        std::string subject;  ///< For messages, such as "Python 3.13 for aarch64".
        const Architecture* architecture;
        Strings packages;
        std::string_view glibc;  ///< The oldest on which they must run.
        /// Changes a new prefix before it is kept.
        store::KeptFolders::Fill adapt{};
        std::string_view adaptation{};  ///< Part of the key. It changes when `adapt` does.
    };
    /// The prefix. Nobody may write to it.
    [[nodiscard]] std::string install(const Request& request);

    /// A folder in the same bucket for files that pyext writes itself.
    [[nodiscard]] std::string keep(const Strings& key, const store::KeptFolders::Fill& fill);

private:
    void download(const Request& request, const std::string& prefix);

    const Options& options_;
    interpreters::TargetPython python_;
    store::KeptFolders kept_;
    std::optional<KeptEnvironment> rattler_;
    std::optional<os::TemporaryDirectory> downloads_;
};

void make_link(const std::string& target, const std::string& link);

}  // namespace pyext::release
