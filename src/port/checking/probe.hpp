#pragma once

#include "port/checking/finding.hpp"

/// The two ends of `_port.py`, which imports and reads packages inside the sandbox.
namespace pyext::port {

struct ProbeOptions {
    Strings packages;
    Strings newer;  ///< Packages whose names may be gone too.
    std::string site;
    std::string bytecode;  ///< A folder for compiled code, which lasts from one probe to the next.
    int minor;
    unsigned jobs;
};

[[nodiscard]] std::string probe_request(const Distributions& installed,
                                        const ProbeOptions& options);

/// A module that `output` does not mention has failed.
[[nodiscard]] Findings probe_findings(const std::string& output, const Strings& packages,
                                      const Distributions& installed, int minor);

}  // namespace pyext::port
