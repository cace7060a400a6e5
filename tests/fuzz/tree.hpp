#pragma once

#include <unistd.h>

#include <string_view>

#include "fuzz/checks.hpp"
#include "os/log.hpp"
#include "os/text.hpp"
#include "support/scratch.hpp"

namespace pyext::fuzz {

/// Makes a small, untidy project the current directory for the rest of the run.
inline void enter_sample_tree() {
    static const testing::Scratch scratch;
    if (os::exists("x")) {
        return;
    }
    log::set_threshold(log::Level::error);
    for (const char* name : {"x", "a/x", "a/b/y", "a/[z]", "b/.z", "b/a/\u00e9", "b/a/\xff"}) {
        scratch.write(name);
    }
    require(::symlink("absent", "b/dangling") == 0 && ::symlink("self", "b/self") == 0 &&
            ::symlink("..", "a/b/up") == 0);
}

inline bool could_leave_the_tree(std::string_view pattern) {
    return path::is_absolute(pattern) || text::contains(pattern, "..");
}

}  // namespace pyext::fuzz
