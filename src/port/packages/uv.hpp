#pragma once

#include "port/packages/context.hpp"

namespace pyext::port {

/// uv, on the indexes of the user's own installer. It is never allowed to build.
class Uv {
public:
    explicit Uv(Context& context) : context_(context) {}

    /// `uv pip ACTION` for `python`, on a requirements file of `lines`.
    [[nodiscard]] os::Finished run(const std::string& action, const std::string& python,
                                   Strings lines, const Strings& options);

private:
    /// `found` if that is `oldest` or later; else one from the index.
    [[nodiscard]] std::string program(const std::string& found, const std::string& oldest);

    Context& context_;
    std::map<std::string, std::string> programs_;  ///< By the oldest version that will do.
};

}  // namespace pyext::port
