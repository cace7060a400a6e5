// Input: a setup.cfg.

#include "project/setup_cfg/setup_cfg.hpp"

#include "fuzz/checks.hpp"
#include "project/config/ini.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pyext::fuzz;
    using namespace pyext::project;
    IniFile sections;
    accepts([&] { sections = parse_ini(as_text(data, size), "absent.cfg"); });
    ConfigContext context{.root = "/absent"};
    for (const IniSection& section : sections) {
        // Its patterns would walk the whole file system.
        if (section.name == "options.data_files") {
            continue;
        }
        std::vector<CfgOption> options;
        for (const IniOption& option : section.options) {
            options.push_back({"absent.cfg", section.name, modern_cfg_key(section.name, option.key),
                               option.value});
            accepts([&] { return convert_cfg_option(options.back(), context); });
        }
        accepts([&] { return convert_cfg_section(section.name, options, context); });
    }
    return 0;
}
