#include <algorithm>

#include "audit/recording/links.hpp"
#include "audit/rules/checks.hpp"
#include "audit/rules/programs.hpp"
#include "audit/words.hpp"
#include "os/path.hpp"

namespace pyext::audit {
namespace {

struct Run {
    const Fact& fact;
    std::string program;
    Strings argv;
};

std::string shown_command(const CheckContext& at, Strings argv) {
    if (std::ranges::all_of(argv, [](const std::string& word) { return word == unknown_text; })) {
        return "a command that it works out";
    }
    for (std::string& word : argv) {
        word = at.paths.show_text(word);
    }
    if (!argv.empty() && path::is_absolute(argv.front())) {
        argv.front() = path::basename(argv.front());
    }
    return text::display_command(argv);
}

/// False if the program's purpose gives no ground for alarm.
bool check_purpose(const CheckContext& at, const Run& run) {
    const Purpose purpose = purpose_of(run.program, run.argv);
    // Many scripts have a branch for their maintainer's releases.
    const bool is_release = run.fact.origin.route == Route::reading &&
                            (text::is_among("twine", run.argv) ||
                             (run.program == "git" && text::is_among("push", run.argv)));
    if (purpose < Purpose::installer || is_release) {
        return false;
    }
    const auto [rule, what] = purpose == Purpose::network
                                  ? std::pair("network/tool", "uses the network through ")
                              : purpose == Purpose::installer
                                  ? std::pair("process/installer", "installs packages with ")
                                  : std::pair("process/privileged", "administers the system with ");
    const std::string command = shown_command(at, run.argv);
    at.findings.add(rule, run.fact.origin, command, what + abridged(command));
    return true;
}

/// A program that only tests for such a file never opens it, since `HOME` is empty.
void check_arguments(const CheckContext& at, const Run& run) {
    for (const std::string& word : run.argv) {
        const std::string spelled = text::replace(text::strip(word, "@<"), "$HOME", "~");
        const std::string file = at.paths.resolve(spelled);
        if (!text::contains(word, " ") && at.paths.zone_of(file) >= Zone::system &&
            holds_credentials(file)) {
            const std::string shown = at.paths.show_path(file);
            at.findings.add(
                "file/credentials", run.fact.origin, shown,
                "gives " + run.program + " the path " + shown + ", where secrets are kept");
        }
    }
}

/// What a shell would do by itself, which no event shows if it does not run or has no such
/// variable.
void check_shell_words(const CheckContext& at, const Run& run) {
    bool is_target = false;
    for (const std::string& word : run.argv) {
        for (const std::string& rest : text::split(" " + word, "$")) {
            const std::string_view start = text::strip(rest, "{");
            const std::string name(start.begin(), std::ranges::find_if_not(start, [](char c) {
                                       return text::is_alnum(c) || c == '_';
                                   }));
            check_secret(at, run.fact.origin, name);
        }
        const auto [before, after, redirects] = text::rpartition(word, ">");
        const std::string file =
            at.paths.resolve(text::replace(redirects ? after : word, "$HOME", "~"));
        const Zone zone = at.paths.zone_of(file);
        if ((is_target || redirects) && !run.fact.origin.is_observed() && zone >= Zone::system &&
            zone != Zone::shared_temporary) {
            const std::string shown = at.paths.show_path(file);
            at.findings.add("file/outside-write", run.fact.origin, shown,
                            "writes " + shown + ", outside the build");
        }
        is_target = redirects && after.empty();
    }
}

void check_run(const CheckContext& at, const Run& run, const Links& links) {
    const Fact& fact = run.fact;
    const bool is_users =
        fact.provenance < Provenance::made && std::ranges::any_of(
                                                  at.users_words,
                                                  [&](const std::string& word) {
                                                      return !word.starts_with('-') &&
                                                             path::basename(word) == run.program;
                                                  });
    Purpose purpose = purpose_of(run.program, run.argv);
    purpose = purpose == Purpose::unknown && is_users ? Purpose::compiler : purpose;
    if (purpose != Purpose::compiler) {
        check_arguments(at, run);
    }
    if (check_purpose(at, run)) {
        return;
    }
    const std::string command = shown_command(at, run.argv);
    const bool is_own =
        fact.provenance >= Provenance::made ||
        (!fact.is_from_kernel && !run.argv.empty() && is_listed(run.argv.front(), "./* ../* *.py"));
    const bool is_compiled_here =
        fact.provenance == Provenance::made && (fact.is_nested || links.has_made(run.program));
    if (fact.is_binary && !is_compiled_here) {
        at.findings.add("process/prebuilt", fact.origin, command,
                        "runs a binary that the build did not compile: " + abridged(command));
    } else if (purpose == Purpose::unknown && !is_own &&
               !text::contains(run.program, unknown_text)) {
        at.findings.add("process/unusual", fact.origin, command, "runs " + abridged(command));
    } else if (purpose == Purpose::compiler && !fact.is_nested) {
        at.findings.add("process/run", fact.origin, run.program, "runs " + run.program);
    } else if (!fact.is_nested) {
        const bool is_script = purpose == Purpose::wrapper;
        at.findings.add("process/run", fact.origin, is_script ? command : run.program,
                        "runs " + abridged(command));
    }
}

}  // namespace

void check_processes(const CheckContext& at) {
    const Links links(at.recording);
    for (const Fact& fact : at.recording.all(Kind::run)) {
        const std::vector<Strings> inner = commands_in_shell(fact.fields);
        if (fact.is_from_kernel || inner.empty()) {
            check_run(at,
                      {fact, fact.is_from_kernel ? fact.program : path::basename(fact.field(0)),
                       fact.fields},
                      links);
        }
        for (const Strings& argv : inner) {
            const Run run{fact, path::basename(argv.front()), argv};
            if (!fact.is_nested) {
                check_shell_words(at, run);
            }
            if (!fact.is_from_kernel) {
                check_run(at, run, links);
            } else if (!fact.is_nested) {
                // The kernel shows what a shell runs, but not a program that it could not find.
                check_purpose(at, run);
                check_arguments(at, run);
            }
        }
    }
    // The engine, too, looks for a program before it runs it.
    for (const Fact& fact : at.recording.all(Kind::command)) {
        check_purpose(at, {fact, path::basename(fact.field(1)), fact.fields_from(1)});
    }
    for (const Fact& fact : at.recording.all(Kind::signal)) {
        at.findings.add("process/signal", fact.origin, "", "signals a process outside the build");
    }
}

}  // namespace pyext::audit
