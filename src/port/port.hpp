#pragma once

#include "port/report/report.hpp"

/// `pyext port`: the fewest changes after which a requirements file works on a newer Python.
namespace pyext::port {

struct PortRequest {
    std::string input;
    std::string output{};  ///< Empty to write nothing.
    interpreters::TargetPython python;
    settings::Settings settings;
    std::optional<std::string> test{};  ///< A shell line.
    Strings test_requirements{};
    bool builds_all = false;
};

/// Throws for wrong use, and if an index or a tool fails. All else is in the report.
[[nodiscard]] Report port(const PortRequest& request);

}  // namespace pyext::port
