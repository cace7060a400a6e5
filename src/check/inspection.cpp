#include "check/inspection.hpp"

#include <algorithm>
#include <map>

#include "commands/copy/source_copy.hpp"
#include "os/elf_symbols.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"

namespace pyext::check {
namespace {

bool is_declared(const std::string& module, const Strings& extensions) {
    return std::ranges::any_of(extensions, [&](const std::string& name) {
        return ("." + module).ends_with("." + text::replace(name, "/", "."));
    });
}

/// The file of each, by its name. Packages also ship ready-made modules for other Pythons, whose
/// names need not say so.
std::map<std::string, std::string> own_modules(const Built& built) {
    std::map<std::string, std::string> files;
    for (const archive::ZipMember& member : built.members) {
        const std::string module = compiled_module_name(member.name, built.suffixes);
        if (!module.empty() &&
            (text::contains(member.name, ".cpython-") || is_declared(module, built.extensions) ||
             os::status(member.file).modified_ns >= built.start_ns)) {
            files.emplace(module, member.file);
        }
    }
    return files;
}

MissingSymbols missing_from(const std::string& file, const Built& built) {
    MissingSymbols missing =
        suspect_symbols(file, built.is_repaired ? Symbols::all : Symbols::of_python_and_cxx);
    if (built.importer) {
        drop_symbols_of_libraries(missing, file, built.importer->variables);
    }
    drop_symbols_of_members(missing, built.members);
    if (!built.importer || !missing.has_all_libraries) {
        std::erase_if(missing.python, std::not_fn(built.is_removed));
        return {.python = missing.python};
    }
    return missing;
}

/// A module that the script has declared was built, but under a name that this Python ignores.
bool is_for_another_python(const Built& built, const std::map<std::string, std::string>& own) {
    return own.empty() && std::ranges::any_of(built.members, [&](const archive::ZipMember& member) {
               const auto [stem, tag, is_tagged] = text::partition(member.name, ".cpython-");
               return is_tagged && tag.ends_with(".so") &&
                      is_declared(text::replace(stem, "/", "."), built.extensions) &&
                      os::status(member.file).modified_ns >= built.start_ns;
           });
}

/// Empty if a plain Python on this machine should be able to load the modules.
std::string why_not_importable(const Built& built, const std::map<std::string, std::string>& own) {
    const auto is_of_sanitizer = [](const std::string& symbol) {
        return text::starts_with_any(symbol, "__asan_ __tsan_ __msan_ __hwasan_ __ubsan_");
    };
    for (const auto& [module, file] : own) {
        if (std::ranges::any_of(os::undefined_symbols(file), is_of_sanitizer)) {
            return "it needs a sanitizer's runtime";
        }
    }
    return is_for_another_python(built, own) ? "it was built for another machine or Python" : "";
}

/// What an import has shown overrules a guess from symbols: the package may first load a library
/// that has them. No library has what Python has removed, and lazy binding only puts off the crash.
/// An import that has not got as far overrules nothing.
void weigh(const Import& result, const Built& built, Inspection& found) {
    auto fault = std::ranges::find(found.faults, result.module, &Fault::module);
    if (result.has_failed()) {
        if (fault == found.faults.end()) {
            fault = found.faults.insert(fault, {result.module});
        }
        fault->reason = result.reason;
        return;
    }
    const bool works = result.state == Import::State::works;
    if (fault != found.faults.end()) {
        const MissingSymbols& missing = fault->symbols;
        if (works ? std::ranges::any_of(missing.python, built.is_removed) : !missing.empty()) {
            return;
        }
        found.faults.erase(fault);
    }
    if (!works) {
        found.unchecked.push_back(result);
    }
}

void try_imports(const Built& built, const std::map<std::string, std::string>& modules,
                 Inspection& found) {
    const os::TemporaryDirectory site(commands::place_for_copies());
    lay_out(built.members, site.path());
    const Strings packages = top_level_names(built.members);
    Strings names = packages;
    for (const auto& [module, file] : modules) {
        const bool is_suspect = std::ranges::count(found.faults, module, &Fault::module) != 0;
        if ((built.is_repaired || is_suspect) && has_init_function(file) &&
            !text::is_among(module, names)) {
            names.push_back(module);
        }
    }
    const std::vector<Import> results = import_modules(*built.importer, site.path(), names);
    bool has_sound_packages = true;
    for (const Import& result : results) {
        const bool is_package = !modules.contains(result.module);
        has_sound_packages = has_sound_packages && !(is_package && result.has_failed());
        // Without a repair, the Python code is as setuptools would ship it.
        if (built.is_repaired || !is_package) {
            weigh(result, built, found);
        }
    }
    for (Fault& fault : found.faults) {
        const auto result = std::ranges::find(results, fault.module, &Import::module);
        const bool can_be_caught = result == results.end() || result->state != Import::State::fails;
        fault.is_of_accelerator = can_be_caught && has_sound_packages &&
                                  (is_declared(fault.module, built.optional) ||
                                   is_done_without(*built.importer, site.path(), fault.module));
    }
}

}  // namespace

Inspection inspect(const Built& built) {
    Inspection found;
    const auto modules = own_modules(built);
    for (const auto& [module, file] : modules) {
        if (MissingSymbols missing = missing_from(file, built); !missing.empty()) {
            found.faults.push_back({.module = module,
                                    .symbols = std::move(missing),
                                    .is_of_accelerator = is_declared(module, built.optional)});
        }
    }
    if (const std::string why = built.is_repaired ? why_not_importable(built, modules) : "";
        !why.empty()) {
        std::erase_if(found.faults, [](const Fault& fault) {
            return fault.symbols.python.empty() && fault.symbols.cxx.empty();
        });
        for (const std::string& module : built.extensions) {
            found.unchecked.push_back({module, Import::State::unchecked, why});
        }
    } else if (built.importer && built.is_whole && (built.is_repaired || !found.faults.empty())) {
        try_imports(built, modules, found);
    }
    return found;
}

bool loads_numpy_1(const Built& built) {
    return std::ranges::any_of(own_modules(built), [](const auto& entry) {
        const std::string bytes = os::read_regular_file(entry.second);
        return text::contains(bytes, "module compiled against ABI version") &&
               !text::contains(bytes, "numpy._core._multiarray_umath");
    });
}

}  // namespace pyext::check
