#pragma once

#include <memory>
#include <string>
#include <thread>

#include "os/descriptor.hpp"
#include "store/shared_store.hpp"

namespace pyext::store {

/// Serves a build's shared store to the processes below its CMake, make or wrapper, through a
/// socket in its private `folder`. So they share its connections, its downloads and its one
/// warning, and need no credentials.
class Relay {
public:
    /// Throws if the socket or the thread cannot be made.
    Relay(const std::string& folder, std::shared_ptr<SharedStore> store);
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    /// Waits for the calls that are being answered.
    ~Relay();

    /// The store of the relay in `folder`; null if there is none.
    [[nodiscard]] static std::shared_ptr<SharedStore> join(const std::string& folder);

private:
    os::Descriptor listener_;
    std::thread thread_;
};

}  // namespace pyext::store
