#include "check/imports.hpp"

#include <algorithm>

#include "os/elf_symbols.hpp"
#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"

namespace pyext::check {
namespace {

/// The package is to meet plain Python, without pyext's import hook and its repairs.
os::Environment without_pyext(os::Environment variables) {
    std::erase_if(variables, [](const auto& entry) { return entry.first.starts_with("PYEXT_"); });
    Strings entries = text::split(os::value_in(variables, "PYTHONPATH"), ":");
    std::erase_if(entries, [](const std::string& entry) {
        return !path::is_absolute(entry) || entry.ends_with("/pyext/_startup");
    });
    variables["PYTHONPATH"] = text::join(entries, ":");
    return variables;
}

std::string ask_python(const Importer& importer, const Strings& question) {
    const os::TemporaryDirectory scratch;
    Strings argv = {importer.python, "-B", path::join(importer.package, "_import_check.py")};
    extend(argv, question);
    const os::Finished finished =
        os::capture_output({.argv = argv,
                            .directory = scratch.path(),
                            .environment = without_pyext(importer.variables)});
    if (finished.status != 0) {
        throw Error(ErrorKind::exec, "cannot check the wheel: " + text::quoted(importer.python) +
                                         " has ended with status " +
                                         std::to_string(finished.status));
    }
    return finished.output;
}

/// The package loads that library first, or tells its users to.
bool wants_symbol_of_neighbour(const Import& result, const Members& members) {
    const std::string symbol(text::partition(result.reason, "undefined symbol: ").after);
    return !symbol.empty() && std::ranges::any_of(members, [&](const archive::ZipMember& member) {
        return text::contains(path::basename(member.name), ".so") &&
               text::is_among(symbol, os::defined_symbols(member.file));
    });
}

}  // namespace

std::vector<Import> import_modules(const Importer& importer, const std::string& folder,
                                   const Strings& modules) {
    using enum Import::State;
    Strings question = {"import", folder};
    extend(question, modules);
    std::vector<Import> results;
    for (const std::string& line : text::split(ask_python(importer, question), "\n")) {
        const Strings fields = text::split(line, "\t");
        if (fields.size() != 3) {
            continue;
        }
        Import& result = results.emplace_back(fields[0], fails, text::printable(fields[2]));
        for (const auto& [word, state] :
             {std::pair("works", works), {"unchecked", unchecked}, {"refused", refused}}) {
            result.state = fields[1] == word ? state : result.state;
        }
        if (result.state == refused && !folder.empty() &&
            wants_symbol_of_neighbour(result, members_below(folder))) {
            result.state = unchecked;
        }
    }
    return results;
}

std::vector<Import> import_wheel(const Importer& importer, const std::string& wheel) {
    const os::TemporaryDirectory scratch;
    const std::string unpacked = path::join(scratch.path(), "wheel");
    const std::string site = path::join(scratch.path(), "site");
    const Strings suffixes =
        text::split(ask_python(importer, {"unpack", unpacked, path::absolute(wheel)}));
    const Members members = members_below(unpacked);
    lay_out(members, site);
    Strings modules = top_level_names(members);
    for (const archive::ZipMember& member : members) {
        const std::string module = compiled_module_name(member.name, suffixes);
        if (!module.empty() && has_init_function(member.file) && !text::is_among(module, modules)) {
            modules.push_back(module);
        }
    }
    return import_modules(importer, site, modules);
}

bool has_init_function(const std::string& file) {
    const auto has = [](const Strings& symbols, std::string_view starts) {
        return std::ranges::any_of(symbols, [&](const std::string& symbol) {
            return text::starts_with_any(symbol, starts);
        });
    };
    return has(os::defined_symbols(file), "PyInit PyModExport") &&
           has(os::undefined_symbols(file), "Py _Py");
}

bool is_done_without(const Importer& importer, const std::string& folder,
                     const std::string& module) {
    return text::strip(ask_python(importer, {"spare", folder, module})) == "True";
}

}  // namespace pyext::check
