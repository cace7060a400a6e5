#pragma once

#include <string_view>

#include "project/setup_cfg/setup_cfg.hpp"

/// The syntaxes of setup.cfg values. Each function takes one option and gives its value.
namespace pyext::project::cfg_syntax {

using Syntax = CfgValue (*)(const CfgOption& option, ConfigContext& context);

/// The items of a list: its lines if it has several, else what `separator` parts.
[[nodiscard]] Strings list_items(std::string_view value, std::string_view separator = ",");

CfgValue plain(const CfgOption& option, ConfigContext& context);
CfgValue boolean(const CfgOption& option, ConfigContext& context);
CfgValue list(const CfgOption& option, ConfigContext& context);
CfgValue semicolon_list(const CfgOption& option, ConfigContext& context);
CfgValue mapping(const CfgOption& option, ConfigContext& context);

/// The value, or with `file:` the text of the files that it names.
CfgValue text_or_file(const CfgOption& option, ConfigContext& context);
CfgValue list_or_file(const CfgOption& option, ConfigContext& context);

CfgValue license(const CfgOption& option, ConfigContext& context);
CfgValue version(const CfgOption& option, ConfigContext& context);
CfgValue requirements(const CfgOption& option, ConfigContext& context);
CfgValue specifiers(const CfgOption& option, ConfigContext& context);
CfgValue packages(const CfgOption& option, ConfigContext& context);
CfgValue namespace_packages(const CfgOption& option, ConfigContext& context);
CfgValue commands(const CfgOption& option, ConfigContext& context);
CfgValue data_patterns(const CfgOption& option, ConfigContext& context);

}  // namespace pyext::project::cfg_syntax
