#pragma once

#include <map>
#include <string>

#include "os/descriptor.hpp"
#include "os/text.hpp"

namespace pyext::os {

/// Learns which of some files any process opens. It misses those that the kernel will not watch.
class OpenWatch {
public:
    explicit OpenWatch(const Strings& files);

    /// Those opened since the last call, sorted.
    [[nodiscard]] Strings opened() const;

private:
    Descriptor events_;
    std::map<int, std::string> files_;
};

}  // namespace pyext::os
