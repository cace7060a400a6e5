#include "port/packages/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "archive/zip_writer.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "standards/names.hpp"

namespace pyext::port {
namespace {

constexpr int most_builds_for_uv = 3;

/// uv takes the lowest release only of what is asked for directly. So the rest are the dependencies
/// of an empty wheel, which is given by its path, so that no index is asked for it.
constexpr std::string_view carrier = "pyext-port-ranges";

std::string write_carrier(const Strings& requirements, const std::string& folder) {
    const std::string stem = text::replace(carrier, "-", "_") + "-0";
    const std::string wheel = path::join(folder, stem + "-py3-none-any.whl");
    const std::string metadata =
        fmt::format("Metadata-Version: 2.1\nName: {}\nVersion: 0\nRequires-Dist: {}\n", carrier,
                    text::join(requirements, "\nRequires-Dist: "));
    archive::write_zip(wheel, {{.name = stem + ".dist-info/METADATA", .bytes = metadata}});
    return std::string(carrier) + " @ " + Url::of_file(wheel).str();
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
        package.version =
            package.url.empty()
                ? requirement.specifier.clauses().at(0).operand()
                : text::split(path::basename(Url::decode(Url(package.url).path)), "-").at(1);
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

/// The first range in which `conflict` says that something depends on `package`.
std::string range_in(const std::string& conflict, const std::string& package) {
    std::string range;
    const Strings words = text::split(conflict);
    for (std::size_t index = 1; index < words.size() && range.empty(); ++index) {
        const std::string_view word = text::strip(words[index], ",.");
        if (text::is_among(words[index - 1], {"on", "require"}) && word.starts_with(package) &&
            standards::Specifier::try_parse(
                text::partition(word.substr(package.size()), ",").before)) {
            range = word.substr(package.size());
        }
    }
    return range;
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

Strings Resolver::compile(const Demands& demands) {
    const os::TemporaryDirectory scratch;
    const std::string constraints = path::join(scratch.path(), "constraints.txt");
    const std::string compiled = path::join(scratch.path(), "compiled.txt");
    os::write_file(constraints, text::join(demands.constraints, "\n"));
    Strings lines = link_lines();
    lines.push_back("-c " + Url::of_file(constraints).str());
    extend(lines, demands.lowest);
    if (!demands.highest.empty()) {
        lines.push_back(write_carrier(demands.highest, scratch.path()));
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

bool Resolver::build_what_is_missed(const std::string& output) {
    const Strings hints = text::split(text::join(text::split(output), " "), "are required for `");
    bool has_built = false;
    for (std::size_t index = 1; index < hints.size(); ++index) {
        const std::string name(text::partition(hints[index], "`").before);
        const Release* release = standards::is_valid_name(name)
                                     ? catalog_.newest(name, range_in(conflict_in(output), name))
                                     : nullptr;
        if (release != nullptr && release->wheel.empty() && !wheels_.has_tried(name, *release) &&
            ++builds_[name] <= most_builds_for_uv) {
            has_built = wheels_.of(name, release, Effort::for_pin).is_usable() || has_built;
        }
    }
    return has_built;
}

Resolution Resolver::resolve(const Demands& demands) {
    while (true) {
        const Strings question = {
            "resolve", text::join(demands.lowest, "\n"), text::join(demands.highest, "\n"),
            text::join(demands.constraints, "\n"), text::join(link_lines(), "\n")};
        const Strings& answer = context_.memo.recall(question, [&] { return compile(demands); });
        if (answer.at(1).empty()) {
            return resolution_in(answer.at(0));
        }
        if (!build_what_is_missed(answer.at(1))) {
            return {.conflict = conflict_in(answer.at(1))};
        }
    }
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
    const os::Finished finished =
        uv_.run("install", python, lines, {"--no-deps", "--no-compile-bytecode"});
    if (finished.status != 0) {
        throw sources::tool_failure("uv cannot install the packages:", finished);
    }
}

}  // namespace pyext::port
