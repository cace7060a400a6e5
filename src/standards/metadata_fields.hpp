#pragma once

#include <array>
#include <string_view>

/// The fields of core metadata, shared by its writer and its reader.
namespace pyext::standards {

enum class FieldForm {
    plain,       ///< One field for each value, also an empty one.
    optional,    ///< Left out when empty.
    first_line,  ///< Left out when empty; cut at the first line break.
    indented,    ///< Left out when empty; may have many lines.
    joined,      ///< All values in one field, separated by commas.
    path,        ///< One field for each normalised relative path.
    elsewhere,   ///< Written after the others, by code of its own.
};

struct MetadataField {
    std::string_view header;
    std::string_view attribute;
    FieldForm form;
    bool can_be_dynamic = true;
};

/// In the order in which they are written.
inline constexpr auto metadata_fields = std::to_array<MetadataField>({
    {"Metadata-Version", "metadata_version", FieldForm::plain, false},
    {"Name", "name", FieldForm::plain, false},
    {"Version", "version", FieldForm::plain, false},
    {"Summary", "description", FieldForm::first_line},
    {"Home-page", "url", FieldForm::plain},
    {"Download-URL", "download_url", FieldForm::plain},
    {"Author", "author", FieldForm::plain},
    {"Author-email", "author_email", FieldForm::plain},
    {"Maintainer", "maintainer", FieldForm::plain},
    {"Maintainer-email", "maintainer_email", FieldForm::plain},
    {"License-Expression", "license_expression", FieldForm::optional},
    {"License", "license", FieldForm::indented},
    {"Project-URL", "project_urls", FieldForm::plain},
    {"Keywords", "keywords", FieldForm::joined},
    {"Platform", "platforms", FieldForm::plain},
    {"Classifier", "classifiers", FieldForm::plain},
    {"Requires", "requires", FieldForm::plain},
    {"Provides", "provides", FieldForm::plain},
    {"Obsoletes", "obsoletes", FieldForm::plain},
    {"Requires-Python", "python_requires", FieldForm::plain},
    {"Description-Content-Type", "long_description_content_type", FieldForm::optional},
    {"License-File", "license_files", FieldForm::path},
    {"Requires-Dist", "install_requires", FieldForm::elsewhere},
    {"Provides-Extra", "extras_require", FieldForm::elsewhere},
    {"Description", "long_description", FieldForm::elsewhere},
});

}  // namespace pyext::standards
