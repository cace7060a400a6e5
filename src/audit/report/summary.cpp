#include "audit/report/summary.hpp"

#include <algorithm>
#include <set>

#include "audit/words.hpp"

namespace pyext::audit {
namespace {

constexpr std::string_view with_setuptools =
    "setuptools distutils _distutils_hack pkg_resources ez_setup distribute_setup wheel "
    "packaging tomli pyext";
/// Scripts that also run there import these in a branch.
constexpr std::string_view python2_modules =
    "ConfigParser StringIO cStringIO cPickle __builtin__ _winreg commands httplib urllib2 urlparse "
    "Queue exceptions imp lib2to3 pipes tomllib";
constexpr std::string_view summarised_fields =
    "name version description license author url python_requires backend";

Strings names_in(const Recording& recording, Kind kind,
                 const std::function<Strings(const Fact&)>& name_of) {
    std::set<std::string> names;
    for (const Fact& fact : recording.all(kind)) {
        std::ranges::copy(name_of(fact), std::inserter(names, names.end()));
    }
    return {names.begin(), names.end()};
}

/// The distribution's, or the keyword's if setup() failed before there was one.
Strings values_of(const Recording& recording, std::string_view name) {
    Strings values = recording.property(name);
    for (const Fact& fact : recording.all(Kind::setting)) {
        if (values.empty() && fact.origin.is_observed() && fact.field(0) == name) {
            values = fact.fields_from(1);
        }
    }
    return values;
}

}  // namespace

const Strings& Extension::operator[](std::string_view name) const {
    static const Strings none;
    const auto found = attributes.find(name);
    return found == attributes.end() ? none : found->second;
}

std::vector<std::pair<std::string, Strings>> Summary::topics() const {
    Strings modules;
    std::ranges::transform(extensions, std::back_inserter(modules), &Extension::name);
    Strings overridden;
    for (const auto& [command, owner] : commands) {
        overridden.push_back(command);
    }
    Table lists = requirements;
    return {{"backend", metadata.contains("backend") ? Strings{metadata.at("backend")} : Strings()},
            {"build requires", lists["build"]},
            {"setup requires", lists["setup"]},
            {"script imports", lists["imported"]},
            {"requires", lists["install"]},
            {"extras", lists["extras"]},
            {"entry points", entry_points},
            {"start-up files", startup_files},
            {"binaries", binaries},
            {"extensions", modules},
            {"overrides", overridden},
            {"tools run", tools},
            {"variables", variables}};
}

std::vector<Extension> extensions_in(const Recording& recording) {
    std::map<long long, Extension> by_number;
    for (const Fact& fact : recording.all(Kind::extension)) {
        Extension& extension = by_number[text::to_integer(fact.field(0)).value_or(0)];
        extension.place = fact.origin.place;
        extension.attributes[fact.field(1)] = fact.fields_from(2);
    }
    std::vector<Extension> extensions;
    extensions.reserve(by_number.size());
    for (auto& [number, extension] : by_number) {
        extensions.push_back(std::move(extension));
    }
    return extensions;
}

std::map<std::string, const Fact*> imported_packages(const Recording& recording) {
    const Strings standard = recording.property("standard_modules");
    std::map<std::string, const Fact*> packages;
    std::set<std::string> own;
    for (const Fact& fact : recording.all(Kind::import)) {
        const std::string top(text::partition(fact.field(0), ".").before);
        if (fact.field(1) == "project") {
            own.insert(top);
        } else if (!top.empty() && !text::is_among(top, standard) &&
                   !is_listed(top, with_setuptools) && !is_listed(top, python2_modules)) {
            const Fact*& first = packages[top];
            if (first == nullptr || (fact.origin.is_observed() && !first->origin.is_observed())) {
                first = &fact;
            }
        }
    }
    std::erase_if(packages, [&](const auto& entry) { return own.contains(entry.first); });
    return packages;
}

Summary summarise(const Recording& recording, const PathClassifier& paths) {
    Summary summary{.extensions = extensions_in(recording)};
    for (const std::string& field : text::split(summarised_fields)) {
        if (const Strings values = values_of(recording, field); !values.empty()) {
            summary.metadata[field] = values.front();
        }
    }
    summary.requirements = {{"build", recording.property("build_requires")},
                            {"setup", values_of(recording, "setup_requires")},
                            {"install", values_of(recording, "install_requires")},
                            {"extras", {}},
                            {"imported", {}}};
    const bool has_own_list = !summary.requirements["install"].empty();
    for (const std::string& requirement : recording.property("requires_dist")) {
        const bool is_extra = text::contains(text::partition(requirement, ";").after, "extra");
        if (is_extra || !has_own_list) {
            summary.requirements[is_extra ? "extras" : "install"].push_back(requirement);
        }
    }
    summary.entry_points = recording.property("entry_points");
    for (const Fact& member : recording.all(Kind::member)) {
        const bool is_binary = member.field(1).ends_with("binary");
        (is_binary ? summary.binaries : summary.startup_files).push_back(member.field(0));
    }
    for (const auto& [module, fact] : imported_packages(recording)) {
        if (fact->origin.is_observed()) {
            summary.requirements["imported"].push_back(module);
        }
    }
    for (Extension& extension : summary.extensions) {
        for (auto& [name, values] : extension.attributes) {
            for (std::string& value : values) {
                value = paths.steady(paths.show_text(value));
            }
        }
    }
    const Strings overrides = recording.property("cmdclass");
    for (std::size_t index = 1; index < overrides.size(); index += 2) {
        summary.commands[overrides[index - 1]] = overrides[index];
    }
    summary.tools = names_in(recording, Kind::run, [&](const Fact& fact) {
        const bool has_run = fact.is_from_kernel && fact.provenance != Provenance::missing;
        return has_run && fact.program != "pyext" ? Strings{paths.steady(fact.program)} : Strings();
    });
    summary.variables = names_in(recording, Kind::variable, [](const Fact& fact) {
        const bool steers = fact.origin.route != Route::standard;
        return steers && !text::contains(fact.field(0), unknown_text) ? fact.fields : Strings();
    });
    return summary;
}

}  // namespace pyext::audit
