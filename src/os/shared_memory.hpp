#pragma once

#include <cstddef>

#include "os/descriptor.hpp"

namespace pyext::os {

/// Zeroed memory that a child can map through an inherited descriptor. Only pages in use count.
class SharedMemory {
public:
    /// Without a descriptor, and so for forks only.
    explicit SharedMemory(std::size_t size);
    /// `name` is what errors and debuggers call it.
    SharedMemory(const char* name, std::size_t size);
    SharedMemory(const SharedMemory&) = delete;
    SharedMemory& operator=(const SharedMemory&) = delete;
    ~SharedMemory();

    [[nodiscard]] void* data() const { return data_; }
    [[nodiscard]] const Descriptor& file() const { return file_; }

private:
    Descriptor file_;
    std::size_t size_;
    void* data_;
};

}  // namespace pyext::os
