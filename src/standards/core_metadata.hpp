#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "standards/dependencies.hpp"

/// Core metadata: the text of PKG-INFO and METADATA.
namespace pyext::standards {

/// Values by the name of their `DistributionMetadata` attribute, such as "author_email". A field
/// that can appear once has one value; "keywords" has one for each keyword, and "project_urls" has
/// "label, url".
using MetadataFields = std::map<std::string, Strings, std::less<>>;

struct CoreMetadata {
    MetadataFields fields;
    Dependencies dependencies;
    std::set<std::string, std::less<>>
        dynamic;  ///< Attributes whose value a script computed (PEP 643).
};

/// The attributes that can be listed as dynamic.
Strings dynamic_attributes();

/// The bytes that setuptools writes, except that a line break in a value can never start another
/// field.
std::string render_core_metadata(const CoreMetadata& metadata);

/// The fields of a PKG-INFO or METADATA text, without those that say "UNKNOWN". The values of
/// Requires-Dist are under "install_requires", and those of Provides-Extra under "extras_require".
MetadataFields parse_core_metadata(std::string_view text);

/// Indents every line but the first by eight spaces, so that `text` is the value of one field.
std::string indent_continuation_lines(std::string_view text);

}  // namespace pyext::standards
