#include <algorithm>
#include <set>
#include <unordered_set>

#include "audit/rules/checks.hpp"
#include "audit/rules/programs.hpp"
#include "audit/words.hpp"
#include "os/path.hpp"

namespace pyext::audit {
namespace {

/// Below `HOME`.
constexpr std::string_view tool_caches =
    ".cache .cache/* .ccache* .cargo .cargo/* .rustup* .cython* .cmake* .nv .nv/* .triton* "
    ".config .config/ccache* .config/matplotlib*";
constexpr std::string_view tool_settings =
    ".pydistutils.cfg .gitconfig .config/git/* .hgrc .config/hg/* .pip/* .config/pip/* "
    ".local/lib/* .numpy-site.cfg .terminfo* .config/mypy/* .mypy.ini";
/// They describe the machine, and hold nobody's data.
constexpr std::string_view machine_facts =
    "/sys/* /dev/* /etc/*release /etc/*version /etc/issue /etc/ld.so* /etc/ssl/* /etc/pki/* "
    "/etc/hosts /etc/host.conf /etc/resolv.conf /etc/gai.conf /etc/services /etc/protocols";
constexpr std::string_view toolchain_places =
    "/opt /opt/rh /opt/rh/* /opt/rocm* /opt/cuda* /opt/intel /etc/env.d/* /etc/clang*";
constexpr std::string_view by_products = "__pycache__ .git .hg .svn .eggs";

/// Python tries to cache what it has compiled beside the source, wherever that is.
bool is_bytecode_cache(const std::string& file) {
    const std::string name = path::basename(file);
    return name == "__pycache__" ||
           (name.ends_with(".pickle") && has_listed_step(file, "lib2to3")) ||
           (text::contains(name, ".pyc.") && path::basename(path::dirname(file)) == "__pycache__");
}

struct FileUse {
    const Fact& fact;
    std::string file;
    Zone zone;

    /// Nothing for a path that reading could not work out.
    static std::optional<FileUse> of(const CheckContext& at, const Fact& fact) {
        std::string spelled = fact.field(0);
        if (!fact.is_from_kernel && spelled.starts_with(unknown_text)) {
            const bool is_telling = holds_credentials(spelled) && !spelled.ends_with("/.env");
            spelled = is_telling ? "~" + spelled.substr(unknown_text.size()) : "";
        }
        if (spelled.empty()) {
            return std::nullopt;
        }
        std::string file = fact.is_from_kernel ? spelled : at.paths.resolve(spelled);
        const Zone zone = at.paths.zone_of(file);
        return FileUse{fact, std::move(file), zone};
    }

    void report(const CheckContext& at, std::string_view rule, std::string_view verb,
                std::string_view why) const {
        const std::string shown = at.paths.show_path(file);
        const std::string actor = fact.origin.route == Route::child ? fact.program + " " : "";
        at.findings.add(rule, fact.origin, shown,
                        actor + std::string(verb) + " " + shown + std::string(why));
    }
};

bool is_telling_outside_read(const CheckContext& at, const FileUse& use) {
    const Origin& origin = use.fact.origin;
    if (is_listed(use.file, machine_facts) || use.fact.program == "git") {
        return false;
    }
    // A compiler looks about for other toolchains and for SDKs, whatever it is given.
    if (origin.route == Route::child && purpose_of(use.fact.program, {}) == Purpose::compiler &&
        is_listed(use.file, toolchain_places)) {
        return false;
    }
    // A library that looks for the top of a checkout lists each folder above the project.
    if (!origin.is_projects() && path::is_within(at.paths.project(), use.file)) {
        return false;
    }
    // Tools and libraries try many places, most of which hold nothing.
    return origin.route == Route::direct || !origin.is_observed() ||
           (at.paths.exists_outside(use.file) &&
            (origin.is_projects() || !is_listed(use.file, "/etc/* /run/* /var/lib/dpkg/*")));
}

/// Whether a variable of the user's, such as `LD_LIBRARY_PATH` or `CFLAGS`, sends a tool there.
bool is_on_users_path(const CheckContext& at, const FileUse& use) {
    return !use.fact.origin.is_projects() &&
           std::ranges::any_of(at.users_words, [&](const std::string& word) {
               const std::size_t start = word.find('/');
               const std::string folder =
                   start == std::string::npos ? "/" : path::normalize(word.substr(start));
               return folder != "/" && path::is_within(use.file, folder);
           });
}

void check_read(const CheckContext& at, const FileUse& use) {
    const bool is_direct = use.fact.origin.route == Route::direct || !use.fact.origin.is_observed();
    if (use.zone >= Zone::system && holds_credentials(use.file)) {
        use.report(at, "file/credentials", "reads", ", where secrets are kept");
    } else if (is_on_users_path(at, use)) {
        return;
    } else if (is_listed(use.file, "/proc/*") && path::basename(use.file) == "environ") {
        at.findings.add("environment/all", use.fact.origin, "", "reads the whole environment");
    } else if (use.zone == Zone::home) {
        const std::string name = at.paths.below_home(use.file);
        if (!is_listed(name, tool_settings) && (is_direct || !is_listed(name, tool_caches))) {
            use.report(at, "file/home-read", "reads", ", in the home folder");
        }
    } else if (use.zone == Zone::above_project && use.fact.program != "git") {
        use.report(at, "file/outside-read", "reads", ", above the project's folder");
    } else if ((use.zone == Zone::outside && is_telling_outside_read(at, use)) ||
               (use.file == "/etc/passwd" && (is_direct || use.fact.program == "cat"))) {
        use.report(at, "file/outside-read", "reads", ", outside the project");
    }
}

/// A shell or a utility only does what the project tells it to.
bool acts_for_itself(const Fact& fact) {
    if (fact.origin.route != Route::child) {
        return !fact.origin.is_projects();
    }
    const Purpose purpose = purpose_of(fact.program, {});
    return purpose == Purpose::compiler || purpose == Purpose::tool ||
           (fact.is_nested && purpose == Purpose::wrapper);
}

void check_write(const CheckContext& at, const FileUse& use) {
    const Origin& origin = use.fact.origin;
    const bool is_home_itself = !origin.is_observed() && use.file == at.paths.resolve("~");
    if (use.zone == Zone::scratch || is_home_itself || is_bytecode_cache(use.file)) {
        return;
    }
    if (use.zone <= Zone::above_project) {
        if (has_listed_step(use.file, ".git/hooks") ||
            (has_listed_step(use.file, ".git/config") && use.fact.program != "git")) {
            use.report(at, "file/outside-write", "writes", ", which Git acts on later");
        } else if (use.fact.is_from_kernel && origin.is_projects() &&
                   !has_listed_step(use.file, by_products)) {
            use.report(at, "file/source-write", "changes", ", which came with the project");
        }
    } else if (use.zone == Zone::shared_temporary) {
        if (use.file != "/tmp") {  // An unnamed file, as tmpfile(3) makes.
            use.report(at, "file/shared-temporary", "writes", ", in a folder that all users share");
        }
    } else if (use.zone == Zone::home && acts_for_itself(use.fact) &&
               is_listed(at.paths.below_home(use.file), tool_caches)) {
        const Strings steps = text::split(at.paths.below_home(use.file), "/");
        const std::string cache = "~/" + steps.front();
        at.findings.add("file/tool-cache", origin, cache, "a tool writes its cache in " + cache);
    } else {
        use.report(at, "file/outside-write", "writes or removes", ", outside the build");
    }
}

}  // namespace

void check_files(const CheckContext& at) {
    for (const Fact& fact : at.recording.all(Kind::read)) {
        if (const auto use = FileUse::of(at, fact)) {
            check_read(at, *use);
        }
    }
    // Making a folder tries each missing one above it, and only the last is worth a finding.
    std::set<std::pair<int, std::string>> parents;
    for (const Fact& fact : at.recording.all(Kind::write)) {
        if (fact.is_from_kernel && !is_bytecode_cache(fact.field(0))) {
            parents.emplace(fact.origin.place.line, path::dirname(fact.field(0)));
        }
    }
    for (const Fact& fact : at.recording.all(Kind::write)) {
        const auto use = FileUse::of(at, fact);
        if (use && (use->zone <= Zone::above_project || !fact.is_from_kernel ||
                    !parents.contains({fact.origin.place.line, use->file}))) {
            check_write(at, *use);
        }
    }
}

void check_sdist_contents(const CheckContext& at) {
    std::unordered_set<std::string> listed;
    for (const std::string& name : at.recording.property("sdist")) {
        const std::string file = at.paths.resolve(name);
        // A name that leads out of the project is listed, but does not end up in the archive.
        if (at.paths.zone_of(file) == Zone::project) {
            listed.insert(file);
            listed.insert(path::real(file));
        }
    }
    for (const Fact& fact : at.recording.all(Kind::read)) {
        const std::string file = fact.field(0);
        if (listed.empty() || fact.provenance != Provenance::shipped ||
            !fact.origin.is_observed() || fact.program == "git" || listed.contains(file)) {
            continue;
        }
        const std::string shown = at.paths.show_path(file);
        if (!has_listed_step(shown, by_products) && !text::contains(shown, ".egg-info/") &&
            !is_listed(shown, "PKG-INFO setup.cfg build/* .gitignore .gitattributes")) {
            at.findings.add("build/missing-from-sdist", fact.origin, shown,
                            "reads " + shown + ", which the sdist would lack" +
                                (shown.starts_with("../") ? "" : "; add it to MANIFEST.in"));
        }
    }
}

}  // namespace pyext::audit
