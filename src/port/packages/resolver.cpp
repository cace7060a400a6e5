#include "port/packages/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "archive/zip_writer.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "sources/installer_settings.hpp"
#include "standards/names.hpp"

namespace pyext::port {
namespace {

/// Of one dependency, in one resolution.
constexpr int most_failed_builds = 3;

/// uv takes the lowest release only of what is asked for directly. So the rest are the dependencies
/// of an empty wheel, which is given by its path, so that no index is asked for it.
constexpr std::string_view carrier = "pyext-port-ranges";

/// It is enough for resolving.
std::string write_empty_wheel(const std::string& name, const std::string& version,
                              const Strings& requirements, const std::string& folder) {
    const std::string stem = text::replace(name, "-", "_") + "-" + version;
    const std::string wheel = path::join(folder, stem + "-py3-none-any.whl");
    std::string metadata =
        fmt::format("Metadata-Version: 2.1\nName: {}\nVersion: {}\n", name, version);
    for (const std::string& line : requirements) {
        metadata += "Requires-Dist: " + line + "\n";
    }
    archive::write_zip(wheel, {{.name = stem + ".dist-info/METADATA", .bytes = metadata}});
    return wheel;
}

std::string version_of_wheel(const standards::Requirement& requirement) {
    const Url url(requirement.url);
    const Strings parts = text::split(path::basename(Url::decode(url.path)), "-");
    if (!url.path.ends_with(".whl") || parts.size() < 2) {
        throw Error(ErrorKind::exec, "a package needs " + text::quoted(requirement.name) +
                                         " from a URL, which pyext port does not follow")
            .with_hint("list that URL in the file, and only the name in the package");
    }
    return parts[1];
}

/// The lines read `NAME==VERSION  # via A, B` or `NAME @ URL  # via A`.
Resolution resolution_in(const std::string& compiled) {
    Resolution resolution;
    for (const std::string& line : text::splitlines(compiled)) {
        const auto [words, via, has_via] = text::partition(line, "# via ");
        if (line.empty() || !text::is_alnum(line.front()) || line.starts_with(carrier)) {
            continue;
        }
        const auto requirement = standards::Requirement::parse(text::strip(words));
        Resolved& package = resolution.packages[standards::canonical_name(requirement.name)];
        package.url = requirement.url;
        package.version = package.url.empty() ? requirement.specifier.clauses().at(0).operand()
                                              : version_of_wheel(requirement);
        for (const std::string& name : text::split(via, ", ")) {
            if (standards::is_valid_name(name) && !name.starts_with(carrier)) {
                package.needed_by.push_back(name);
            }
        }
    }
    return resolution;
}

/// uv's explanation on one line, without its hints and without the carrier.
std::string conflict_in(const std::string& output) {
    const std::string all = text::join(text::split(output), " ");
    Strings words = text::split(
        text::partition(all.substr(std::min(all.find("Because"), all.size())), " hint:").before);
    for (std::string& word : words) {
        word = word.starts_with(carrier) ? "the list" : word;
    }
    return words.empty() ? all : text::join(words, " ");
}

/// From uv's hint "Wheels are required for `NAME`".
Strings lacking_in(const std::string& output) {
    const Strings hints = text::split(text::join(text::split(output), " "), "are required for `");
    Strings names;
    for (std::size_t index = 1; index < hints.size(); ++index) {
        const std::string name(text::partition(hints[index], "`").before);
        names.resize(names.size() + (standards::is_valid_name(name) ? 1 : 0), name);
    }
    return names;
}

/// What a list's `--pre` and the like, or pip's, mean for uv.
Strings prerelease_options(const Context& context, const Catalog& catalog) {
    Strings options;
    const bool allows_all = catalog.policy_for("").takes_prereleases == true;
    options.resize(allows_all ? 1 : 0, "--prerelease=allow");
    const sources::ToolSettings& pip = context.installer.settings().pip;
    std::string named = pip.value("all-releases") + " " + pip.value("only-final");
    for (const auto& [option, value] : context.release_options) {
        named += " " + value;
    }
    for (const std::string& name : text::split(text::replace(named, ",", " "))) {
        if (standards::is_valid_name(name) &&
            (catalog.policy_for(standards::canonical_name(name)).takes_prereleases == true) !=
                allows_all) {
            options.push_back("--prerelease-package=" + name +
                              (allows_all ? "=if-necessary" : "=allow"));
        }
    }
    return options;
}

}  // namespace

std::string Resolution::version_of(const std::string& package) const {
    const auto found = packages.find(package);
    return found == packages.end() ? "" : found->second.version;
}

std::set<std::string> Resolution::closure_of(const Strings& roots) const {
    std::set<std::string> reached;
    Strings pending = roots;
    while (!pending.empty()) {
        const std::string name = pending.back();
        pending.pop_back();
        if (!reached.insert(name).second) {
            continue;
        }
        for (const auto& [other, package] : packages) {
            pending.resize(pending.size() + (text::is_among(name, package.needed_by) ? 1 : 0),
                           other);
        }
    }
    return reached;
}

Strings Resolution::lines() const {
    Strings all;
    for (const auto& [name, package] : packages) {
        all.push_back(name + (package.url.empty() ? "==" + package.version : " @ " + package.url));
    }
    return all;
}

Strings Resolver::link_lines() const {
    Strings lines;
    for (const std::string& folder : wheels_.folders()) {
        lines.push_back("--find-links " + Url::of_file(folder).str());
    }
    return lines;
}

Strings Resolver::compile(const Demands& demands, const Strings& assumed) {
    const os::TemporaryDirectory scratch;
    const std::string constraints = path::join(scratch.path(), "constraints.txt");
    const std::string compiled = path::join(scratch.path(), "compiled.txt");
    os::write_file(constraints, text::join(demands.constraints, "\n"));
    Strings lines = link_lines();
    lines.push_back("-c " + Url::of_file(constraints).str());
    extend(lines, demands.lowest);
    if (!demands.highest.empty()) {
        const std::string name(carrier);
        const std::string wheel = write_empty_wheel(name, "0", demands.highest, scratch.path());
        lines.push_back(name + " @ " + Url::of_file(wheel).str());
    }
    if (!assumed.empty()) {
        const std::string folder = path::join(scratch.path(), "assumed");
        os::make_directories(folder);
        for (const std::string& release : assumed) {
            const Strings words = text::split(release);
            write_empty_wheel(words.at(0), words.at(1), {}, folder);
        }
        lines.push_back("--find-links " + Url::of_file(folder).str());
    }
    Strings options = prerelease_options(context_, catalog_);
    extend(options,
           {"--resolution=lowest-direct", "--annotate", "--annotation-style=line", "--no-header",
            "--no-generate-hashes", "--no-universal", "--strip-extras", "--output-file", compiled});
    const os::Finished finished = uv_.run("compile", context_.python.executable, lines, options);
    if (finished.status == 0) {
        return {os::read_file(compiled), ""};
    }
    if (!text::contains(finished.output, "No solution found")) {
        throw sources::tool_failure("uv cannot resolve the requirements:", finished);
    }
    return {"", finished.output};
}

Resolution Resolver::ask(const Demands& demands, const Strings& assumed) {
    Strings question = {"resolve"};
    for (const Strings& lines :
         {demands.lowest, demands.highest, demands.constraints, assumed, link_lines()}) {
        question.push_back(text::join(lines, "\n"));
    }
    const Strings& answer =
        context_.memo.recall(question, [&] { return compile(demands, assumed); });
    return answer.at(1).empty() ? resolution_in(answer.at(0))
                                : Resolution{.conflict = conflict_in(answer.at(1)),
                                             .lacking = lacking_in(answer.at(1))};
}

Strings Resolver::unbuilt_releases(const std::string& package) {
    Strings unbuilt;
    for (const Release& release : catalog_.releases(package)) {
        if (release.is_available() && release.wheel.empty() &&
            wheels_.built_for(package, &release).empty()) {
            unbuilt.push_back(package + " " + release.version.str());
        }
    }
    return unbuilt;
}

Resolution Resolver::ask_assuming_builds(Demands demands, std::set<std::string>& lacking) {
    while (true) {
        Strings assumed;
        for (const std::string& name : lacking) {
            extend(assumed, unbuilt_releases(name));
        }
        // The newest release is the likeliest to build. The search looks below it afterwards.
        const auto is_lacking = [&](const std::string& line) {
            return lacking.contains(sources::package_named_by(line));
        };
        std::ranges::copy_if(demands.lowest, std::back_inserter(demands.highest), is_lacking);
        std::erase_if(demands.lowest, is_lacking);
        Resolution hoped = ask(demands, assumed);
        const std::size_t known = lacking.size();
        lacking.insert(hoped.lacking.begin(), hoped.lacking.end());
        if (lacking.size() == known) {
            return hoped;
        }
    }
}

Resolution Resolver::resolve_and_build(Demands demands) {
    Resolution real = ask(demands);
    std::set<std::string> lacking;
    std::map<std::string, int> failures;
    std::string first_failure;
    while (!real.lacking.empty()) {
        lacking.insert(real.lacking.begin(), real.lacking.end());
        const Resolution hoped = ask_assuming_builds(demands, lacking);
        if (!hoped.conflict.empty()) {
            return {.conflict = first_failure.empty() ? hoped.conflict : first_failure};
        }
        bool has_learnt = false;
        for (const std::string& name : lacking) {
            const std::string version = hoped.version_of(name);
            if (!text::is_among(name + " " + version, unbuilt_releases(name))) {
                continue;
            }
            has_learnt = true;
            const Availability& found =
                wheels_.of(name, catalog_.find(name, version), Effort::for_pin);
            if (found.is_usable()) {
                continue;
            }
            if (first_failure.empty()) {
                first_failure =
                    fmt::format("{} {} is needed, which {}", name, version, found.cause);
            }
            if (++failures[name] == most_failed_builds ||
                found.kind == Availability::Kind::not_tried) {
                return {.conflict = first_failure};
            }
            demands.constraints.push_back(name + "!=" + version);
        }
        if (!has_learnt) {
            break;
        }
        real = ask(demands);
    }
    return real.conflict.empty() || first_failure.empty() ? real
                                                          : Resolution{.conflict = first_failure};
}

Resolution Resolver::resolve(const Demands& demands) {
    const auto resolve_without = [&](const Strings& dropped) {
        Demands all = demands;
        std::ranges::copy_if(demands.preferred, std::back_inserter(all.constraints),
                             [&](const auto& line) { return !text::is_among(line, dropped); });
        return resolve_and_build(std::move(all));
    };
    Resolution resolution = resolve_without({});
    for (const std::string& line : demands.preferred) {
        resolution = resolution.conflict.empty() ? resolution : resolve_without({line});
    }
    return resolution.conflict.empty() ? resolution : resolve_without(demands.preferred);
}

bool Resolver::would_allow(Demands demands, const std::string& package, const Release& release) {
    demands.constraints.push_back(package + "==" + release.version.str());
    const Resolution resolution = ask(demands, {package + " " + release.version.str()});
    return resolution.conflict.empty();
}

void Resolver::install(const Resolution& resolution, const std::string& python) {
    Resolution files = resolution;
    for (auto& [name, package] : files.packages) {
        // By its path, since uv would prefer a wheel of the index that `--no-binary` forbids.
        if (package.url.empty() && catalog_.policy_for(name).takes_only_wheels == false) {
            const std::string built = wheels_.built_for(name, catalog_.find(name, package.version));
            package.url = built.empty() ? "" : Url::of_file(built).str();
        }
    }
    Strings lines = link_lines();
    extend(lines, files.lines());
    // Compiling would start the environment's Python, and so run its .pth files.
    // The sandbox could not follow symbolic links into uv's cache.
    const os::Finished finished = uv_.run(
        "install", python, lines,
        {"--no-deps", "--no-compile-bytecode", "--link-mode=hardlink", "--no-require-hashes"});
    if (finished.status != 0) {
        throw sources::tool_failure("uv cannot install the packages:", finished);
    }
}

}  // namespace pyext::port
