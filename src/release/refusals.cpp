#include "release/refusals.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "check/imports.hpp"
#include "check/sdist_contents.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "repair/evidence.hpp"
#include "standards/names.hpp"
#include "standards/version.hpp"

namespace pyext::release {
namespace {

std::string first_few(const Strings& names) {
    constexpr std::size_t most_named = 5;
    Strings shown;
    for (std::size_t index = 0; index < std::min(names.size(), most_named); ++index) {
        shown.push_back(text::printable(names[index]));
    }
    return text::join(shown, ", ") + (names.size() > most_named
                                          ? fmt::format(" and {} more", names.size() - most_named)
                                          : "");
}

/// The name in the project of a `file` in the unpacked sdist; empty for any other file.
std::string name_in_sdist(const std::string& file, const Sdist& sdist) {
    const std::string top = text::replace(path::basename(sdist.file), ".tar.gz", "");
    return std::string(text::partition(path::normalize(file), "/" + top + "/").after);
}

Strings names_in_sdist(const std::set<std::string>& files, const Sdist& sdist) {
    Strings names;
    for (const std::string& file : files) {
        const std::string name = name_in_sdist(file, sdist);
        names.push_back(name.empty() ? path::basename(file) : name);
    }
    return names;
}

/// Those of the checkout, by their names in it.
std::set<std::string> left_out_of_sdist(const Refusals& of) {
    const std::string& project = of.workspace.options.project;
    std::set<std::string> names;
    for (const std::string& file :
         check::files_left_out(of.sdist.file, project, os::file_clock_ns())) {
        if (!text::contains(file, "/site-packages/")) {
            names.insert(file.substr(project.size() + 1));
        }
    }
    return names;
}

void refuse_left_out(const std::set<std::string>& names) {
    if (!names.empty()) {
        throw Error(ErrorKind::file, "the sdist lacks " + first_few({names.begin(), names.end()}) +
                                         ", which the build needs")
            .with_hint("add to MANIFEST.in: include " + text::printable(*names.begin()));
    }
}

/// What a compile has looked for in vain, and the checkout has.
std::set<std::string> sought_in_vain(const Refusals& of) {
    std::set<std::string> names;
    for (const std::string& file : of.inputs.missing) {
        const std::string name = name_in_sdist(file, of.sdist);
        // Cython looks for an earlier annotated page, only to renew it.
        if (!name.empty() && !name.ends_with(".html") &&
            os::is_file(path::join(of.workspace.options.project, name))) {
            names.insert(name);
        }
    }
    if (!names.empty()) {
        const std::set<std::string> left_out = left_out_of_sdist(of);
        std::erase_if(names, [&](const std::string& name) { return !left_out.contains(name); });
    }
    return names;
}

/// Whether `line` has the whole of `name`, or of a path that ends in it.
bool mentions_file(std::string_view line, const std::string& name) {
    const auto is_of_name = [](char c) {
        return text::is_alnum(c) || text::contains("._-", {&c, 1});
    };
    for (std::size_t at = line.find(name); at != std::string_view::npos;
         at = line.find(name, at + 1)) {
        const std::size_t end = at + name.size();
        if ((at == 0 || !is_of_name(line[at - 1])) &&
            (end == line.size() || !is_of_name(line[end]))) {
            return true;
        }
    }
    return false;
}

Strings lines_about_missing_files(const std::string& output) {
    Strings lines = text::splitlines(output);
    std::erase_if(lines, [](const std::string& line) {
        const std::string words = text::lower(line);
        return !text::contains(words, "no such file") && !text::contains(words, "not found") &&
               !text::contains(words, "not exist") && !text::contains(words, "cannot find") &&
               !text::contains(words, "match any files") &&
               !text::contains(words, "no module named");
    });
    return lines;
}

void check_metadata(const UnpackedWheel& wheel, const Sdist& sdist, const Target& target) {
    auto fields = standards::parse_core_metadata(wheel.dist_info_file("METADATA"));
    const std::string name = text::join(fields["name"], "");
    const std::string version = text::join(fields["version"], "");
    const char* const hint = "the script may read a file that the sdist lacks; see MANIFEST.in";
    if (standards::canonical_name(name) != standards::canonical_name(sdist.field("name")) ||
        standards::Version::try_parse(version) !=
            standards::Version::try_parse(sdist.field("version"))) {
        throw Error(
            ErrorKind::setup,
            fmt::format("the wheel is {}, but the sdist is {}", text::quoted(name + " " + version),
                        text::quoted(sdist.field("name") + " " + sdist.field("version"))))
            .with_hint(hint);
    }
    // For another Python or processor, a script may mean to declare something else.
    if (target.label() != sdist.built_for) {
        return;
    }
    for (const auto& [attribute, title] :
         {std::pair{"install_requires", "requirements"}, {"long_description", "description"}}) {
        if (!text::strip(sdist.field(attribute)).empty() &&
            text::strip(text::join(fields[attribute], "")).empty()) {
            throw Error(ErrorKind::setup, fmt::format("the wheel lacks the sdist's {}", title))
                .with_hint(hint);
        }
    }
}

/// Python chooses a module by its name, so that must be true of its content, and of the wheel's
/// tag.
void check_binary(const archive::ZipMember& binary, const WheelName& wheel, const Target& target) {
    const std::string name = path::basename(binary.name);
    const bool is_for_one_python = text::partition(name, ".").after.starts_with("cpython-");
    if (is_for_one_python && (wheel.is_abi3() || !wheel.python.starts_with("cp"))) {
        throw Error(ErrorKind::setup,
                    fmt::format("the wheel is tagged for many Pythons, but {} is for one",
                                text::quoted(binary.name)));
    }
    const std::string_view machine = target.architecture().name;
    const bool is_module = !check::compiled_module_name(binary.name, target.suffixes()).empty() &&
                           check::has_init_function(binary.file);
    if ((is_for_one_python && !text::contains(name, machine)) ||
        ((is_for_one_python || is_module) &&
         elf_machine(binary.file) != target.architecture().elf_machine)) {
        throw Error(ErrorKind::setup,
                    fmt::format("{} is not for {}", text::quoted(binary.name), machine))
            .with_hint("the build must use CC, and take the name from sysconfig's EXT_SUFFIX");
    }
}

}  // namespace

void Refusals::check_commands(const std::string& own_folder) const {
    if (!inputs.for_this_processor.empty()) {
        throw Error(ErrorKind::compile,
                    "-march=native or the like ties the wheel to this machine's processor: " +
                        first_few(names_in_sdist(inputs.for_this_processor, sdist)))
            .with_hint("remove the flag, or name a level such as -march=x86-64-v2");
    }
    if (!target.tools->is_fetched()) {
        return;
    }
    if (!inputs.untraced.empty()) {
        throw Error(ErrorKind::compile, "pyext cannot see which headers were read for " +
                                            first_few(names_in_sdist(inputs.untraced, sdist)))
            .with_hint("let the script run CC as it is, without ccache or another launcher");
    }
    if (const Strings files = host_files(inputs, target, own_folder); !files.empty()) {
        throw Error(ErrorKind::compile, "the build has read this machine's " + first_few(files) +
                                            ", outside the release's toolchain")
            .with_hint(
                "remove that folder from the flags, and name the library's conda-forge package in "
                "`libraries` of [tool.pyext.release]");
    }
}

void Refusals::check_finished_build(const ipc::Entries& journal) const {
    refuse_left_out(sought_in_vain(*this));
    Strings lost;
    for (const repair::Evidence& seen : repair::evidence_in(journal)) {
        if (seen.kind == repair::Evidence::Kind::lost) {
            extend(lost, text::splitlines(seen.text));
        }
    }
    if (!lost.empty()) {
        throw Error(ErrorKind::compile, "an optional extension was left out: " + first_few(lost))
            .with_hint("its error is above; a release must have every extension");
    }
}

void Refusals::check_sdist_after_failure(const std::string& output) const {
    std::set<std::string> names = sought_in_vain(*this);
    const Strings lines = lines_about_missing_files(output);
    for (const std::string& name :
         lines.empty() ? std::set<std::string>() : left_out_of_sdist(*this)) {
        const bool is_module = name.ends_with(".py");
        if (std::ranges::any_of(lines, [&](const std::string& line) {
                return mentions_file(line, path::basename(name)) ||
                       (is_module && line.ends_with(text::quoted(path::without_extension(name))));
            })) {
            names.insert(name);
        }
    }
    refuse_left_out(names);
}

Error Refusals::failed_build(const std::string& output) const {
    const Error failed(ErrorKind::compile, "the build has failed for " + target.label());
    if (text::contains(output, "-march=native") || text::contains(output, "value 'native'")) {
        return failed.with_hint("-march=native has no place in a release; remove the flag");
    }
    const bool lacks_library =
        text::contains(output, ".h: No such file") || text::contains(output, "cannot find -l");
    return lacks_library && target.tools->is_fetched()
               ? failed.with_hint(
                     "a release sees none of this machine's libraries; name their conda-forge "
                     "packages in [tool.pyext.release], as in libraries = [\"zlib\"]")
               : failed;
}

void Refusals::check_contents(const std::string& file, const UnpackedWheel& wheel) const {
    check_metadata(wheel, sdist, target);
    const WheelName name(file);
    if (!name.serves(target.python)) {
        throw Error(ErrorKind::setup, fmt::format("{} cannot install {}", target.label(),
                                                  text::quoted(path::basename(file))));
    }
    for (const archive::ZipMember& binary : wheel.binaries()) {
        check_binary(binary, name, target);
    }
    // A pure wheel may carry ready-made binaries for several platforms.
    if (name.is_pure() && !wheel.binaries().empty() && !inputs.written.empty()) {
        throw Error(ErrorKind::setup,
                    "the wheel is tagged for any platform, but the build has compiled code, and "
                    "ships " +
                        text::quoted(wheel.binaries().front().name))
            .with_hint("declare it as an Extension, or let has_ext_modules() return True");
    }
}

}  // namespace pyext::release
