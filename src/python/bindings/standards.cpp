#include "python/binding.hpp"
#include "standards/core_metadata.hpp"
#include "standards/entry_points.hpp"
#include "standards/legacy_version.hpp"
#include "standards/lexical.hpp"
#include "standards/license_expression.hpp"
#include "standards/names.hpp"
#include "standards/older_formats.hpp"

namespace pyext::python {
namespace {

using standards::Requirement;
using standards::Version;

using ExtraTexts = std::vector<std::pair<std::string, Strings>>;

std::vector<Requirement> to_requirements(const Strings& texts) {
    std::vector<Requirement> requirements;
    for (const std::string& line : standards::requirement_lines(texts)) {
        requirements.push_back(Requirement::parse(line));
    }
    return requirements;
}

standards::Dependencies to_dependencies(const Strings& required, const ExtraTexts& extras) {
    standards::Dependencies dependencies{.required = to_requirements(required), .extras = {}};
    for (const auto& [key, texts] : extras) {
        dependencies.extras.push_back({key, to_requirements(texts)});
    }
    return dependencies;
}

py::object from_number(const std::optional<standards::Number>& number) {
    return number ? py::object(py::int_(py::str(number->str()))) : py::none();
}

py::dict version_fields(std::string_view written) {
    const Version version = Version::parse(written);
    py::list release;
    for (const auto& number : version.release) {
        release.append(from_number(number));
    }
    py::object pre = py::none();
    if (version.pre) {
        pre = py::make_tuple(version.pre->phase, from_number(version.pre->number));
    }
    return py::dict("_text"_a = version.str(), "_key"_a = version.key(),
                    "base_version"_a = version.base().str(), "epoch"_a = from_number(version.epoch),
                    "release"_a = py::tuple(release), "pre"_a = pre,
                    "post"_a = from_number(version.post), "dev"_a = from_number(version.dev));
}

int compare_versions(std::string_view left, std::string_view right) {
    const auto order = Version::parse(left) <=> Version::parse(right);
    return static_cast<int>(std::is_gt(order)) - static_cast<int>(std::is_lt(order));
}

py::list specifier_clauses(std::string_view written) {
    py::list clauses;
    const auto set = standards::SpecifierSet::parse(written);
    for (const auto& clause : set.clauses()) {
        clauses.append(text_tuple(clause.comparison(), clause.operand()));
    }
    return clauses;
}

py::object requirement_fields(std::string_view written) {
    const Requirement requirement = Requirement::parse(written);
    return text_tuple(requirement.name, requirement.extras, requirement.specifier.str(),
                      requirement.url, requirement.marker ? requirement.marker->str() : "");
}

/// Each source is the text of a group's entries, or without a group a whole entry_points.txt.
using EntrySources = std::vector<std::pair<std::optional<std::string>, std::string>>;

std::vector<standards::EntryPoint> to_entry_points(const EntrySources& sources) {
    std::vector<standards::EntryPoint> entries;
    for (const auto& [group, source] : sources) {
        const auto more =
            standards::parse_entry_points(source, standards::Malformed::reject, group);
        entries.insert(entries.end(), more.begin(), more.end());
    }
    return entries;
}

void bind_names(py::module_& module) {
    module.def("canonical_name", on_text(&standards::canonical_name));
    module.def("safe_name", on_text(&standards::safe_name));
    module.def("safer_name", on_text(&standards::safer_name));
    module.def("safe_extra", on_text(&standards::safe_extra));
    module.def("collapse_name", on_text(&standards::collapse_name));
    module.def("safe_identifier", on_text(&standards::safe_identifier));
    module.def("filename_component", on_text(&standards::filename_component));
    module.def("safe_version", on_text(&standards::safe_version));
    module.def("best_effort_version", on_text(&standards::best_effort_version));
    module.def("full_name", on_text(&standards::full_name));
    module.def("license_expression", on_text(&standards::canonical_license_expression));
}

void bind_requirements(py::module_& module) {
    module.def("normal_version",
               on_text(+[](std::string_view written) { return Version::parse(written).str(); }));
    module.def("version_fields", on_text(&version_fields));
    module.def("compare_versions", on_text(&compare_versions));
    module.def("specifier_clauses", on_text(&specifier_clauses));
    module.def("specifiers_contain",
               on_text(+[](std::string_view specifiers, std::string_view candidate) {
                   return standards::SpecifierSet::parse(specifiers).contains(candidate);
               }));
    module.def("normal_marker", on_text(+[](std::string_view written) {
                   return standards::Marker::parse(written).str();
               }));
    module.def("evaluate_marker", on_text(+[](std::string_view written,
                                              const standards::MarkerEnvironment& environment) {
                   return standards::Marker::parse(written).evaluate(environment);
               }));
    module.def("normal_requirement", on_text(+[](std::string_view written) {
                   return Requirement::parse(written).str();
               }));
    module.def("requirement_fields", on_text(&requirement_fields));
    module.def("requirement_lines", on_text(&standards::requirement_lines));
    module.def("content_lines", on_text(&standards::content_lines));
}

void bind_metadata_files(py::module_& module) {
    module.def("dynamic_attributes", on_text(&standards::dynamic_attributes));
    module.def("render_core_metadata",
               on_text(+[](standards::MetadataFields fields, const Strings& required,
                           const ExtraTexts& extras, const Strings& dynamic) {
                   return standards::render_core_metadata({std::move(fields),
                                                           to_dependencies(required, extras),
                                                           {dynamic.begin(), dynamic.end()}});
               }));
    module.def("parse_core_metadata", on_text(&standards::parse_core_metadata));
    module.def("render_requires_txt",
               on_text(+[](const Strings& required, const ExtraTexts& extras) {
                   return standards::render_requires_txt(to_dependencies(required, extras));
               }));
    module.def("requires_txt_as_requires_dist", on_text(&standards::requires_txt_as_requires_dist));
    module.def("render_entry_points", on_text(+[](const EntrySources& sources) {
                   return standards::render_entry_points(to_entry_points(sources));
               }));
    module.def("parse_entry_points", on_text(+[](const EntrySources& sources) {
                   py::list entries;
                   for (const auto& entry : to_entry_points(sources)) {
                       entries.append(text_tuple(entry.group, entry.name, entry.value));
                   }
                   return entries;
               }));
    module.def("object_reference", on_text(+[](std::string_view written) -> py::object {
                   const auto target = standards::ObjectReference::try_parse(written);
                   if (!target) {
                       return py::none();
                   }
                   return text_tuple(target->module, target->attribute, target->extras);
               }));
}

}  // namespace

PYEXT_BINDINGS(standards, module) {
    bind_names(module);
    bind_requirements(module);
    bind_metadata_files(module);
}

PYEXT_BINDINGS(older_formats, module) {
    module.def("version_key", on_text(&standards::legacy_version_key));
    module.def("split_predicate", on_text(&standards::split_predicate));
    module.def("split_comparison", on_text(&standards::split_comparison));
    module.def("split_sections", on_text(&standards::split_sections));
    module.def("indent_continuation_lines", on_text(&standards::indent_continuation_lines));
}

}  // namespace pyext::python
