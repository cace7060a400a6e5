#include "takeover/builds/guard.hpp"

#include <dlfcn.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "takeover/unseen.hpp"

namespace pyext::takeover {
namespace {

PathBuffer guard_file{};
bool is_guard_started = false;

/// Calls a function of whichever CPython this is.
template <typename Result = void*, typename... Arguments>
Result python(const char* function, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(::dlsym(RTLD_DEFAULT, function))(
        arguments...);
}

bool run_guard() {
    constexpr int file_input = 257;
    std::FILE* const file = std::fopen(guard_file.data(), "rbe");
    void* const names = python("PyDict_New");
    python<int>("PyDict_SetItemString", names, "__name__",
                python("PyUnicode_FromString", "__guard__"));
    return file != nullptr && python("PyRun_FileExFlags", file, guard_file.data(), file_input,
                                     names, names, 1, nullptr) != nullptr;
}

/// The hook was allocated before `-X dev` chose an allocator, which would take it for corrupt.
void stop_freeing() {
    struct {
        std::array<void*, 4> others;
        void (*free)(void*, void*);
    } allocator{};
    constexpr int raw_domain = 0;
    python<void>("PyMem_GetAllocator", raw_domain, &allocator);
    allocator.free = [](void* /*context*/, void* /*block*/) {};
    python<void>("PyMem_SetAllocator", raw_domain, &allocator);
}

/// Python imports its codecs before it can run the guard, and looks on PYTHONPATH first.
bool is_from_search_path(void* arguments) {
    void* const name = python("PyTuple_GetItem", arguments, ssize_t{0});
    void* const bytes = python("PyUnicode_EncodeFSDefault", name);
    if (bytes == nullptr) {
        python<void>("PyErr_Clear");
        return false;
    }
    const std::string_view file = python<const char*>("PyBytes_AsString", bytes);
    PathBuffer library{};
    const std::size_t at = file.rfind("/encodings/");
    const bool is_other =
        at != std::string_view::npos && join(library, {first_of(file, at)}) &&
        std::ranges::none_of(std::array{"/os.py", "/os.pyc"}, [&](auto* module) {
            PathBuffer beside{};
            return join(beside, {library.data(), module}) && ::access(beside.data(), F_OK) == 0;
        });
    python<void>("Py_DecRef", bytes);
    return is_other;
}

int on_audit_event(const char* name, void* arguments, void* /*context*/) {
    const std::string_view event = name;
    if (is_guard_started) {
        if (event == "cpython._PySys_ClearAuditHooks") {
            stop_freeing();
        }
        return 0;
    }
    is_guard_started = python<int>("Py_IsInitialized") != 0;
    if (is_guard_started ? !run_guard() : event == "open" && is_from_search_path(arguments)) {
        give_up("pyext: error: cannot guard this Python\n");
    }
    return 0;
}

}  // namespace

void give_up(std::string_view message) {
    ::syscall(SYS_write, STDERR_FILENO, message.data(), message.size());
    ::_exit(status_of_refusal);
}

bool has_python() {
    return std::ranges::any_of(
        std::array{"Py_Initialize", "pypy_main_startup"},
        [](const char* function) { return ::dlsym(RTLD_DEFAULT, function) != nullptr; });
}

bool guard_python(const char* library) {
    if (guard_file[0] != '\0') {
        return true;
    }
    PathBuffer real{};
    if (::dlsym(RTLD_DEFAULT, "PySys_AddAuditHook") == nullptr ||
        ::realpath(library, real.data()) == nullptr) {
        return false;
    }
    std::string_view folder = real.data();
    folder.remove_suffix(file_name(folder).size());
    return join(guard_file, {folder, "_guard.py"}) &&
           python<int>("PySys_AddAuditHook", &on_audit_event, nullptr) == 0;
}

}  // namespace pyext::takeover
