#include "release/options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "os/files.hpp"
#include "os/path.hpp"
#include "project/options/tool_table.hpp"
#include "standards/requirement.hpp"

namespace pyext::release {
namespace {

using project::ConfigValue;
using OptionKind = OptionRow::Kind;

constexpr std::string_view release_table = "tool.pyext.release";

// clang-format off
constexpr auto release_options = std::to_array<OptionRow>({
    {"python", OptionKind::words, "X.Y,...", "Build for these Pythons (default: all that requires-python allows)"},
    {"arch", OptionKind::words, "ARCH,...", "Build for x86_64, aarch64 or both (default: this machine's)"},
    {"manylinux", OptionKind::text, "2_28|2_17", "Run on this glibc and later ones (default: 2_28)"},
    {"libraries", OptionKind::lines, "PACKAGE", "Build against this conda-forge package, and copy its libraries in"},
    {"cxx-runtime", OptionKind::text, "auto|static|shared", "How to link libstdc++ (default: static where the tag needs it)"},
    {"config-setting", OptionKind::lines, "KEY=VALUE", "Pass a setting to the backend", 'C'},
    {"test", OptionKind::text, "COMMAND", "Run this shell command with each wheel installed"},
    {"test-requires", OptionKind::lines, "REQUIREMENT", "Install this for the test"},
    {"test-files", OptionKind::lines, "PATH", "Copy this into the test's folder (default: tests and test)"},
    {"out-dir", OptionKind::folder, "DIR", "Put the sdist and the wheels in DIR (default: dist)", 'o'},
    {"debug-files", OptionKind::folder, "DIR", "Compile with -g, and put the debug information in DIR"},
    {"conda-channel", OptionKind::text, "URL", "Use this mirror of conda-forge", '\0', false},
});
// clang-format on

bool is_list(const OptionRow& row) {
    return row.kind == OptionKind::words || row.kind == OptionKind::lines;
}

Strings values_in_table(const OptionRow& row, const ConfigValue& member) {
    const auto is_text = [](const ConfigValue& item) {
        return item.kind == ConfigValue::Kind::text;
    };
    const bool is_text_list =
        member.kind == ConfigValue::Kind::list && std::ranges::all_of(member.items, is_text);
    if (!is_text(member) && !(is_list(row) && is_text_list)) {
        throw project::tool_table_fault(
            release_table, member, is_list(row) ? "must be a list of strings" : "must be a string");
    }
    return member.texts();
}

/// The values of each option that is given, from the place that wins.
class GivenOptions {
public:
    GivenOptions(const std::string& folder, Flags flags)
        : values_(std::move(flags)), table_(project::read_tool_table(folder)["release"]) {
        check_table();
        for (const OptionRow& row : release_options) {
            const std::string name(row.name);
            const std::string variable =
                os::get_variable("PYEXT_RELEASE_" + text::upper(text::replace(name, "-", "_")))
                    .value_or("");
            if (!variable.empty()) {
                values_.emplace(name,
                                is_list(row) ? text::splitlines(variable) : Strings{variable});
            }
            if (table_.has(name) && !has(name)) {
                Strings& values = values_[name] = values_in_table(row, table_[name]);
                from_table_.push_back(name);
                if (row.kind == OptionKind::folder) {
                    values.front() = path::join(folder, values.front());
                }
            }
        }
    }

    [[nodiscard]] bool has(std::string_view name) const { return values_.contains(name); }

    [[nodiscard]] Strings lines(std::string_view name) const {
        return has(name) ? values_.find(name)->second : Strings();
    }

    [[nodiscard]] Strings words(std::string_view name) const {
        Strings words;
        for (const std::string& word : text::split(text::join(lines(name), ","), ",")) {
            const std::string bare(text::strip(word));
            if (!bare.empty() && !text::is_among(bare, words)) {
                words.push_back(bare);
            }
        }
        if (has(name) && words.empty()) {
            throw fault(name, "is empty");
        }
        return words;
    }

    [[nodiscard]] std::string one(std::string_view name, const std::string& usual = {}) const {
        const Strings given = lines(name);
        if (std::ranges::adjacent_find(given, std::not_equal_to()) != given.end()) {
            throw fault(name, "was given twice, with different values");
        }
        return given.empty() ? usual : given.front();
    }

    /// The place of `value` among `known`.
    [[nodiscard]] std::size_t choice(std::string_view name, const std::string& value,
                                     const Strings& known) const {
        const auto found = std::ranges::find(known, value);
        if (found == known.end()) {
            throw fault(name,
                        "must be " + text::join(known, " or ") + ", not " + text::quoted(value));
        }
        return static_cast<std::size_t>(found - known.begin());
    }

    [[nodiscard]] Error fault(std::string_view name, const std::string& problem) const {
        return text::is_among(name, from_table_)
                   ? project::tool_table_fault(release_table, table_[name], problem)
                   : Error(ErrorKind::usage, fmt::format("--{} {}", name, problem));
    }

private:
    void check_table() const {
        Strings keys;
        for (const OptionRow& row : release_options) {
            if (row.is_table_key) {
                keys.emplace_back(row.name);
            }
        }
        for (const ConfigValue& member : table_.items) {
            if (!text::is_among(member.key, keys)) {
                throw project::unknown_tool_key(release_table, member, keys);
            }
        }
    }

    Flags values_;
    ConfigValue table_;
    Strings from_table_;
};

template <typename Row>
const Row* row_named(const GivenOptions& given, std::string_view option, const std::string& name,
                     std::span<const Row> rows) {
    Strings names;
    for (const Row& row : rows) {
        names.emplace_back(row.name);
    }
    return &rows[given.choice(option, name, names)];
}

settings::Settings settings_for_release(const settings::Settings& given,
                                        const std::string& folder) {
    if (given.sandbox || given.repair) {
        throw Error(ErrorKind::usage, given.sandbox ? "pyext release cannot run in the sandbox"
                                                    : "pyext release makes no repairs")
            .with_hint(given.sandbox ? "it is for your own project; leave out --sandbox"
                                     : "a release must build as it is; leave out --repair");
    }
    settings::Settings settings = project::with_tool_table(given, folder);
    settings.python.reset();
    settings.trace.reset();
    settings.compile_commands.reset();
    settings.sandbox = {};
    settings.sandbox = false;
    settings.fast = false;
    settings.rebuild = false;
    settings.repair = false;
    settings.no_repair = true;
    settings.isolated = true;
    settings.portable_paths = true;
    // This process loads libarchive, whose libraries must not get in before a script's.
    settings.host = true;
    settings.host.word = settings::Host::imported;
    return settings;
}

void read_test_options(const GivenOptions& given, Options& options) {
    options.test = given.one("test");
    options.test_requirements = given.lines("test-requires");
    for (const std::string& line : options.test_requirements) {
        try {
            static_cast<void>(standards::Requirement::parse(line));
        } catch (const Error& error) {
            throw given.fault("test-requires", "is not valid: " + error.message());
        }
    }
    const bool is_named = given.has("test-files");
    for (const std::string& name :
         is_named ? given.lines("test-files") : Strings{"tests", "test"}) {
        const std::string plain = path::normalize(name);
        if (path::stays_inside(plain) && os::exists(path::join(options.project, plain))) {
            options.test_files.push_back(plain);
        } else if (is_named) {
            throw given.fault("test-files",
                              "names " + text::quoted(name) + ", which is not in the project");
        }
    }
    // Without its settings, pytest could pass what fails in the checkout.
    for (const char* const name : {"conftest.py", "pytest.ini", ".pytest.ini", "pytest.toml",
                                   ".pytest.toml", "pyproject.toml", "tox.ini", "setup.cfg"}) {
        if (os::is_file(path::join(options.project, name))) {
            options.test_files.emplace_back(name);
        }
    }
}

std::string output_folder(const GivenOptions& given, std::string_view name,
                          const std::string& usual) {
    const std::string folder = given.one(name, usual);
    if (folder.empty() ? given.has(name) : os::exists(folder) && !os::is_directory(folder)) {
        throw given.fault(name, "must be a folder, not " + text::quoted(folder));
    }
    return folder.empty() ? "" : path::absolute(folder);
}

}  // namespace

std::span<const OptionRow> option_rows() { return release_options; }

Options read_options(const std::string& project, const Flags& flags,
                     const settings::Settings& given) {
    Options options{.project = path::real(project)};
    options.settings = settings_for_release(given, options.project);
    Flags all_flags = flags;
    // That is a row of the settings table, whose variable may be meant for other commands.
    if (given.python && (given.python != os::get_variable("PYEXT_PYTHON") ||
                         os::get_variable("PYEXT_RELEASE_PYTHON").value_or("").empty())) {
        all_flags["python"] = {*given.python};
    }
    const GivenOptions chosen(options.project, all_flags);
    options.pythons = chosen.words("python");
    for (const std::string& name : chosen.words("arch")) {
        options.architectures.push_back(row_named(chosen, "arch", name, architectures()));
    }
    if (options.architectures.empty()) {
        options.architectures = {&native_architecture()};
    }
    options.is_policy_named = chosen.has("manylinux");
    options.policy =
        row_named(chosen, "manylinux",
                  chosen.one("manylinux", std::string(policies().front().name)), policies());
    options.libraries = chosen.lines("libraries");
    options.cxx_runtime = static_cast<CxxRuntime>(chosen.choice(
        "cxx-runtime", chosen.one("cxx-runtime", "auto"), {"auto", "static", "shared"}));
    options.config_settings = chosen.lines("config-setting");
    read_test_options(chosen, options);
    options.output = output_folder(chosen, "out-dir", "dist");
    options.debug_files = output_folder(chosen, "debug-files", "");
    options.channel = chosen.one("conda-channel", "conda-forge");
    return options;
}

}  // namespace pyext::release
