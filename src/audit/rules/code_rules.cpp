#include <algorithm>

#include "audit/recording/links.hpp"
#include "audit/rules/checks.hpp"
#include "os/path.hpp"

namespace pyext::audit {
namespace {

void check_evaluation(const CheckContext& at, const Fact& fact) {
    const auto was_read = [&](Kind kind, auto is_near) {
        return std::ranges::any_of(at.recording.all(kind), [&](const Fact& other) {
            return !other.origin.is_observed() && is_near(other.origin.place);
        });
    };
    const Place& place = fact.origin.place;
    const auto is_here = [&](const Place& other) { return other.covers(place); };
    const auto is_in_file = [&](const Place& other) { return other.file == place.file; };
    const std::string code = fact.field(0);
    const std::string shown = code.empty() ? "" : ": " + abridged(code);
    const std::string source = fact.field(1);
    if (source == "command") {
        at.findings.add("code/decoded", at.has_seen(Kind::run, place) ? Origin{place} : fact.origin,
                        "", "runs a command that it has decoded");
    } else if (source == "decoded" || was_read(Kind::evaluation, is_here) ||
               (source != "held" && was_read(Kind::decoder, is_in_file))) {
        at.findings.add("code/decoded", fact.origin, code,
                        "executes code that it has decoded" + shown);
    } else if (source != "held") {
        at.findings.add("code/computed", fact.origin, at.paths.show_text(code),
                        "executes code that none of its files holds" + shown);
    }
}

/// The line that names a member, or else the one that names its kind of file.
Origin locate_member(const CheckContext& at, const std::string& member) {
    const std::string name = path::basename(member);
    const Origin named = at.locate([&](const auto& text) { return text.ends_with(name); }, {});
    const std::string pattern = "*" + path::extension(name);
    return !named.place.file.empty() || pattern == "*"
               ? named
               : at.locate([&](const auto& text) { return text.ends_with(pattern); }, {});
}

void check_member(const CheckContext& at, const Fact& fact, const Links& links) {
    const std::string member = fact.field(0);
    const std::string oddity = fact.field(1);
    // The name of the .data folder holds the version.
    const auto [folder, rest, is_data] = text::partition(member, ".data/");
    const std::string subject = is_data ? std::string(rest) : member;
    const auto report = [&](std::string_view rule, const std::string& what) {
        at.findings.add(rule, locate_member(at, member), subject,
                        "puts " + member + " in the wheel, " + what);
    };
    const bool is_for_namespace =
        member.ends_with("-nspkg.pth") && !at.recording.property("namespace_packages").empty();
    if (oddity == "startup" && !is_for_namespace) {
        report("code/startup", "which every Python in the environment will run as it starts");
    } else if (oddity == "startup" || oddity == "pth") {
        report("code/pth", "a file of the kind that changes how Python finds modules");
    } else if (!links.has_made(member) &&
               (oddity == "shipped binary" || !links.has_foreign_link())) {
        report("code/prebuilt-binary", "a binary that the build did not compile");
    }
}

}  // namespace

void check_code(const CheckContext& at) {
    for (const Fact& fact : at.recording.all(Kind::evaluation)) {
        check_evaluation(at, fact);
    }
    for (const Fact& fact : at.recording.all(Kind::foreign)) {
        const std::string name = at.paths.show_text(fact.field(0));
        at.findings.add("code/ctypes", fact.origin, name, "loads " + name + " through ctypes");
    }
    for (const Fact& fact : at.recording.all(Kind::native)) {
        if (fact.provenance == Provenance::shipped) {
            const std::string shown = at.paths.show_path(fact.field(0));
            at.findings.add("code/prebuilt-module", fact.origin, shown,
                            "imports " + shown + ", which came compiled with the project");
        }
    }
    for (const Fact& fact : at.recording.all(Kind::install_hook)) {
        at.findings.add("code/install-hook", fact.origin, fact.field(0),
                        "replaces the " + fact.field(0) + " command with " + fact.field(1) +
                            ", whose code runs on installation");
    }
    for (const Fact& fact : at.recording.all(Kind::unread)) {
        at.findings.add("code/unread", fact.origin, "", "the file was not read: " + fact.field(0));
    }
    const Links links(at.recording);
    for (const Fact& fact : at.recording.all(Kind::member)) {
        check_member(at, fact, links);
    }
}

}  // namespace pyext::audit
