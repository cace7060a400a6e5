#include "check/symbols.hpp"

#include <fcntl.h>

#include <algorithm>

#include "os/descriptor.hpp"
#include "os/elf.hpp"
#include "os/elf_symbols.hpp"
#include "os/path.hpp"
#include "os/process.hpp"

namespace pyext::check {
namespace {

bool is_of_cxx_runtime(std::string_view symbol) {
    return text::starts_with_any(
        symbol,
        "__gxx_personality __cxa_throw __cxa_begin_catch __cxa_guard_ __cxa_pure_virtual "
        "__dynamic_cast _Znw _Zna _Zdl _Zda _ZSt _ZNSt _ZNKSt _ZNSo _ZNSs _ZTISt "
        "_ZTVN10__cxxabiv1");
}

/// A library's own names may begin alike, as `Pythia` does.
bool is_named_as_pythons(std::string_view symbol) {
    symbol.remove_prefix(symbol.starts_with('_') ? 1 : 0);
    return symbol.starts_with("Py") && symbol.size() > 2 && (symbol[2] < 'a' || symbol[2] > 'z');
}

bool links_cxx_runtime(const std::string& file) {
    return std::ranges::any_of(os::read_loader_requests(file).value_or(os::LoaderRequests{}).needed,
                               [](const std::string& name) {
                                   return name.starts_with("libstdc++") ||
                                          name.starts_with("libc++");
                               });
}

/// It is no Python module, and expects more than the C++ runtime of the program that loads it.
bool leaves_linking_to_its_host(const std::string& file) {
    const Strings symbols = os::undefined_symbols(file);
    return std::ranges::none_of(symbols, is_named_as_pythons) &&
           std::ranges::any_of(symbols, [](const std::string& symbol) {
               return !text::starts_with_any(symbol, "_Z __cxa_ __gxx_ __dynamic_cast _Unwind_") &&
                      !os::is_defined_in_process(symbol);
           });
}

void drop_symbols_of(MissingSymbols& missing, const std::string& library) {
    if (missing.empty()) {
        return;
    }
    Strings defined = os::defined_symbols(library);
    std::ranges::sort(defined);
    for (Strings* const names : {&missing.python, &missing.cxx, &missing.other}) {
        std::erase_if(*names, [&](const std::string& name) {
            return std::ranges::binary_search(defined, name);
        });
    }
}

}  // namespace

MissingSymbols suspect_symbols(const std::string& file, Symbols which) {
    MissingSymbols missing;
    for (std::string& symbol : os::undefined_symbols(file)) {
        const bool is_pythons = is_named_as_pythons(symbol);
        // This process may have the C++ runtime for pyext's sake, where plain Python has none.
        if (is_of_cxx_runtime(symbol)) {
            missing.cxx.push_back(std::move(symbol));
        } else if ((is_pythons || which == Symbols::all) && !os::is_defined_in_process(symbol)) {
            (is_pythons ? missing.python : missing.other).push_back(std::move(symbol));
        }
    }
    if (!missing.cxx.empty() && (links_cxx_runtime(file) || leaves_linking_to_its_host(file))) {
        missing.cxx.clear();
    }
    return missing;
}

void drop_symbols_of_members(MissingSymbols& missing, const Members& members) {
    for (const archive::ZipMember& member : members) {
        if (!missing.empty() && text::contains(path::basename(member.name), ".so")) {
            drop_symbols_of(missing, member.file);
        }
    }
}

void drop_symbols_of_libraries(MissingSymbols& missing, const std::string& file,
                               os::Environment variables) {
    const auto own =
        missing.empty() ? std::nullopt : os::read_loader_requests(os::own_executable());
    if (!own) {
        return;
    }
    variables["LD_TRACE_LOADED_OBJECTS"] = "1";
    variables.erase("LD_PRELOAD");
    const os::Descriptor nowhere(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    const os::Finished listed = os::capture_output({.argv = {own->loader, path::absolute(file)},
                                                    .environment = std::move(variables),
                                                    .errors = nowhere.get()});
    missing.has_all_libraries = listed.status == 0 && !text::contains(listed.output, "not found");
    for (const std::string& line : text::split(listed.output, "\n")) {
        const auto [name, place, is_found] = text::partition(line, " => ");
        const std::string library(
            text::strip(text::rpartition(is_found ? place : name, " (").before));
        if (text::contains(library, "/")) {
            drop_symbols_of(missing, library);
        }
    }
}

}  // namespace pyext::check
