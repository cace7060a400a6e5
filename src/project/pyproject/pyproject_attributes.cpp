#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "os/error.hpp"
#include "os/path.hpp"
#include "project/config/config_files.hpp"
#include "project/config/repairs.hpp"
#include "project/pyproject/pyproject.hpp"

namespace pyext::project {
namespace {

using ValueKind = ConfigValue::Kind;

/// A field of [project] that is one attribute, unchanged.
struct DirectField {
    std::string_view name;
    std::string_view attribute;
    ValueKind cleared;  ///< What replaces a value from the script, if the field is not dynamic.
};

constexpr auto direct_fields = std::to_array<DirectField>({
    {"name", "name", ValueKind::none},
    {"version", "version", ValueKind::none},
    {"description", "description", ValueKind::none},
    {"requires-python", "python_requires", ValueKind::none},
    {"license-files", "license_files", ValueKind::none},
    {"keywords", "keywords", ValueKind::list},
    {"classifiers", "classifiers", ValueKind::list},
    {"urls", "project_urls", ValueKind::table},
    {"dependencies", "install_requires", ValueKind::list},
    {"optional-dependencies", "extras_require", ValueKind::table},
});

constexpr auto readme_types = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"", ""},
    {".md", "text/markdown"},
    {".rst", "text/x-rst"},
    {".txt", "text/plain"},
});

std::string readme_type(const std::string& file) {
    for (const auto& [suffix, type] : readme_types) {
        if (text::lower(path::extension(file)) == suffix) {
            return std::string(type);
        }
    }
    throw Error(ErrorKind::value,
                "project.readme: the name " + text::quoted(file) + " does not tell its format")
        .at("pyproject.toml")
        .with_hint(
            "use .md, .rst or .txt, or write readme = {file = \"...\", content-type = \"...\"}");
}

/// "Name <address>", with the name in quotes if it has punctuation that mail headers reserve.
std::string mailbox(const std::string& name, const std::string& address) {
    const std::string_view bare = text::strip(address);
    if (name.empty()) {
        return std::string(bare);
    }
    if (name.find_first_of("()<>@,:;.\\\"[]") == std::string::npos) {
        return fmt::format("{} <{}>", name, bare);
    }
    const std::string escaped = text::replace(text::replace(name, "\\", "\\\\"), "\"", "\\\"");
    return fmt::format("\"{}\" <{}>", escaped, bare);
}

class AttributeBuilder {
public:
    AttributeBuilder(const ConfigValue& project, const Strings& set_elsewhere,
                     ConfigContext& context)
        : project_(project), context_(context) {
        const Strings dynamic = project["dynamic"].texts();
        for (const std::string& field : set_elsewhere) {
            if (project.has(field) || text::is_among(field, dynamic)) {
                continue;
            }
            dropped_.push_back(field);
            context.warn(
                fmt::format("'{}' is set outside pyproject.toml, which PEP 621 allows only if "
                            "project.dynamic lists it",
                            field));
        }
    }

    ConfigValue build() && {
        add_direct_fields();
        add_readme(project_["readme"]);
        add_license(project_["license"]);
        add_people(project_["authors"], "author");
        add_people(project_["maintainers"], "maintainer");
        add_entry_points();
        return std::move(attributes_);
    }

private:
    [[nodiscard]] bool is_dropped(std::string_view field) const {
        return text::is_among(field, dropped_);
    }

    void set_text(std::string_view attribute, std::string_view content) {
        attributes_.set(attribute, ConfigValue::of_text(content).as_static());
    }

    std::string read_prose(const std::string& file) {
        return read_referenced_files({file}, context_, SizeLimit::prose);
    }

    void add_direct_fields() {
        for (const DirectField& field : direct_fields) {
            if (project_.has(field.name)) {
                attributes_.add(field.attribute, project_[field.name].as_static());
            } else if (is_dropped(field.name)) {
                attributes_.add(field.attribute, ConfigValue::empty(field.cleared).as_static());
            }
        }
    }

    void add_readme(const ConfigValue& readme) {
        if (is_dropped("readme")) {
            attributes_.add("long_description", {});
        }
        if (readme.kind == ValueKind::none) {
            return;
        }
        const bool is_name = readme.kind == ValueKind::text;
        const std::string& file = is_name ? readme.text : readme["file"].text;
        const std::string from_file = file.empty() ? "" : read_prose(file);
        set_text("long_description", readme["text"].text.empty() ? from_file : readme["text"].text);
        const std::string type = is_name ? readme_type(file) : readme["content-type"].text;
        if (!type.empty()) {
            set_text("long_description_content_type", type);
        }
    }

    void add_license(const ConfigValue& license) {
        if (license.kind == ValueKind::text || is_dropped("license")) {
            attributes_.add("license", {});
            set_text("license_expression", license.text);
        } else if (license.has("file")) {
            set_text("license", read_prose(license["file"].text));
        } else if (license.has("text")) {
            set_text("license", license["text"].text);
        }
    }

    /// People whom the script names stay, dynamic or not, as they do under setuptools.
    void add_people(const ConfigValue& people, const std::string& role) {
        Strings names;
        Strings mailboxes;
        for (const ConfigValue& person : people.items) {
            if (!person.has("email")) {
                names.push_back(person["name"].text);
            } else if (person.has("name")) {
                mailboxes.push_back(mailbox(person["name"].text, person["email"].text));
            } else {
                mailboxes.push_back(person["email"].text);
            }
        }
        if (!names.empty()) {
            set_text(role, text::join(names, ", "));
        }
        if (!mailboxes.empty()) {
            set_text(role + "_email", text::join(mailboxes, ", "));
        }
    }

    /// Any group or script field in [project] replaces all the entry points of the script.
    void add_entry_points() {
        ConfigValue groups = project_["entry-points"];
        groups.kind = ValueKind::table;
        for (const auto& [field, group] :
             {std::pair("scripts", "console_scripts"), std::pair("gui-scripts", "gui_scripts")}) {
            if (project_.has(field) || is_dropped(field)) {
                groups.set(group, project_[field]);
            }
        }
        if (groups.items.empty()) {
            return;
        }
        ConfigValue entry_points = ConfigValue::empty(ValueKind::table);
        for (const ConfigValue& group : groups.items) {
            Strings lines;
            for (const ConfigValue& entry : group.items) {
                lines.push_back(entry.key + " = " + entry.text);
            }
            if (!lines.empty()) {
                entry_points.add(group.key, ConfigValue::of_texts(lines));
            }
        }
        attributes_.add("entry_points", std::move(entry_points));
    }

    const ConfigValue& project_;
    ConfigContext& context_;
    Strings dropped_;
    ConfigValue attributes_ = ConfigValue::empty(ValueKind::table);
};

}  // namespace

ConfigValue project_attributes(const ConfigValue& project, const Strings& set_elsewhere,
                               ConfigContext& context) {
    // Validation has already warned of the repairs, at their lines.
    ConfigContext unheard;
    return AttributeBuilder(repair_project(project, "", unheard), set_elsewhere, context).build();
}

}  // namespace pyext::project
