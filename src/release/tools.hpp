#pragma once

#include <optional>
#include <string>

#include "driver/environments.hpp"
#include "os/process.hpp"

/// The programs that a release runs besides its builds.
namespace pyext::release {

/// Runs a program with no input. Its errors are in the output too.
[[nodiscard]] os::Finished run_program(os::Launch launch);
/// The same, but a failure throws `action` and that output.
std::string run_or_throw(const std::string& action, os::Launch launch);

/// A script in pyext's package.
[[nodiscard]] std::string release_script(std::string_view name);

/// A venv with just these requirements, from the cache if it is there. The holder has it alone.
class KeptEnvironment {
public:
    KeptEnvironment(const interpreters::TargetPython& python, const settings::Settings& settings,
                    const std::string& project, const Strings& requirements);
    KeptEnvironment(const KeptEnvironment&) = delete;
    KeptEnvironment& operator=(const KeptEnvironment&) = delete;

    [[nodiscard]] const std::string& python() const { return environment_.python.executable; }
    [[nodiscard]] std::string folder() const;
    [[nodiscard]] std::string site_packages() const;
    /// This process's variables, as if the venv were activated, and without those that would let
    /// other packages in.
    [[nodiscard]] os::Environment variables() const;
    /// `python -m MODULE ARGUMENTS...`
    [[nodiscard]] os::Launch module(const std::string& name, const Strings& arguments) const;

private:
    driver::BuildRequest request_;
    driver::Environments environments_;
    driver::Environment environment_;
};

/// The `site-packages` of a venv for a version such as "3.14t".
[[nodiscard]] std::string site_packages_of(const std::string& venv, const std::string& version);

}  // namespace pyext::release
