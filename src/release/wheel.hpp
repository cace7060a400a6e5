#pragma once

#include <string>
#include <vector>

#include "check/contents.hpp"
#include "os/temporary.hpp"
#include "release/targets.hpp"
#include "standards/requirement.hpp"

namespace pyext::release {

/// What the name of a wheel's file says.
struct WheelName {
    /// Throws `ErrorKind::file` for any other name.
    explicit WheelName(const std::string& file);

    std::string stem;  ///< The project, the version and any build tag.
    std::string python;
    std::string abi;
    std::string platforms;

    [[nodiscard]] bool is_pure() const { return platforms == "any"; }
    [[nodiscard]] bool is_abi3() const { return abi.starts_with("abi3"); }
    /// Whether that Python's installer would take it, on the right platform.
    [[nodiscard]] bool serves(const interpreters::TargetPython& target) const;
    /// The platform tag with the oldest glibc, in today's spelling.
    [[nodiscard]] std::string widest_platform() const;
};

/// A wheel's members in a temporary folder, where they may be changed.
class UnpackedWheel {
public:
    explicit UnpackedWheel(const std::string& wheel);

    [[nodiscard]] const check::Members& members() const { return members_; }
    /// The ELF files that the dynamic loader can load.
    [[nodiscard]] const check::Members& binaries() const { return binaries_; }
    /// A file of its `.dist-info` folder; empty if there is none.
    [[nodiscard]] std::string dist_info_file(std::string_view name) const;

    /// With those of its extras.
    [[nodiscard]] std::vector<standards::Requirement> requirements() const;

    void add_to_dist_info(const std::string& name, const std::string& file);
    void write(const std::string& wheel, const settings::Settings& settings) const;

private:
    [[nodiscard]] std::string dist_info() const;

    os::TemporaryDirectory folder_;
    check::Members members_;
    check::Members binaries_;
};

/// The `e_machine` of an ELF program or shared library; nothing for any other file.
[[nodiscard]] std::optional<unsigned> elf_machine(const std::string& file);

/// The name by which the modules that link to a shared library ask for it.
[[nodiscard]] std::string soname_of(const std::string& library);

}  // namespace pyext::release
