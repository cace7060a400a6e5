// The shared engine's copy of the stack unwinder, which the bindings must use too: two copies
// cannot work on one exception. libgcc hides its symbols, so they cannot simply be given a second
// name.

#include <unwind.h>

extern "C" void pyext_resume(_Unwind_Exception* exception) __asm__("pyext._Unwind_Resume");
void pyext_resume(_Unwind_Exception* exception) { _Unwind_Resume(exception); }

namespace {

/// `pthread_exit`, by which Python ends a daemon thread, unwinds our frames with the system's copy.
/// Ours then helps, and aborts unless it has walked a stack before.
[[gnu::constructor]] void prepare_unwinder() {
    _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
}

}  // namespace
