#pragma once

#include <unistd.h>

#include <string>
#include <string_view>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::testing {

/// An empty temporary folder that is the current directory while this lives.
class Scratch {
public:
    Scratch() {
        if (::chdir(folder_.path().c_str()) != 0) {
            throw Error::system("cannot enter", folder_.path());
        }
    }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { [[maybe_unused]] const int ignored = ::chdir(previous_.c_str()); }

    [[nodiscard]] const std::string& path() const { return folder_.path(); }

    /// Creates `name` and its folders.
    void write(const std::string& name, std::string_view content = "", unsigned mode = 0666) const {
        const std::string file = path::join(path(), name);
        os::make_directories(path::dirname(file));
        os::write_file(file, content, mode);
    }

private:
    std::string previous_ = path::current_directory();
    os::TemporaryDirectory folder_;
};

/// The text of the `Error` that `action` throws; empty if it throws none.
template <typename Action>
std::string error_of(Action&& action) {
    try {
        action();
    } catch (const Error& error) {
        return error.what();
    }
    return {};
}

}  // namespace pyext::testing
