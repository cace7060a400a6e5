#include "exec/schedule/out_of_memory.hpp"

#include <gtest/gtest.h>

namespace pyext::exec {

TEST(OutOfMemory, IsRecognisedInEachToolsWords) {
    for (const char* const report : {
             "\ncc1plus: out of memory allocating 4072 bytes after a total of 311296 bytes",
             "LLVM ERROR: out of memory\nAllocation failed",
             "a.s: Fatal error: can't close a.o: memory exhausted",
             "/usr/bin/ld: final link failed: Memory exhausted",
             "ld.lld: \x1b[31merror: \x1b[0mfailed to open a.so: Cannot allocate memory",
             "terminate called after throwing an instance of 'std::bad_alloc'",
             "ptxas fatal   : Memory allocation failure",
             "a.cu(7): catastrophic error: out of memory",
         }) {
        EXPECT_TRUE(lacked_memory({.status = 1, .errors = report})) << report;
        EXPECT_FALSE(lacked_memory({.status = 0, .errors = report})) << report;
    }
}

TEST(OutOfMemory, IsNotReadFromTheSource) {
    for (const char* const report : {
             "a.c:1:2: error: #error out of memory\n    1 | #error out of memory",
             "a.c:3:1: error: expected ';'\nputs(\"out of memory\")\n^",
             "a.cu(1): error: #error directive: out of memory",
         }) {
        EXPECT_FALSE(lacked_memory({.status = 1, .errors = report})) << report;
    }
}

}  // namespace pyext::exec
