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
    [[nodiscard]] std::string fetch_program();

    Context& context_;
    std::string fetched_;
};

}  // namespace pyext::port
