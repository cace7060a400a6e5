#include <algorithm>
#include <set>

#include "audit/recording/links.hpp"
#include "audit/report/summary.hpp"
#include "audit/rules/compiler_calls.hpp"
#include "audit/words.hpp"
#include "os/path.hpp"

namespace pyext::audit {
namespace {

constexpr std::string_view native_flags = "-march=native -mcpu=native -xHost";
constexpr std::string_view cxx_flags =
    "-std=c++* -std=gnu++* --std=c++* --std=gnu++* -stdlib=* -fpermissive -frtti -fno-rtti "
    "-fvisibility-inlines-hidden -fno-threadsafe-statics -fconcepts -fcoroutines";
constexpr std::string_view prose_keywords = "description long_description license classifiers";

bool has_enclosed_name(std::string_view text, std::string_view opening, std::string_view closing) {
    for (auto part = text::partition(text, opening); part.found;
         part = text::partition(part.after, opening)) {
        const auto [inside, rest, is_closed] = text::partition(part.after, closing);
        const std::string_view name = opening == "{{" ? text::strip(inside) : inside;
        if (is_closed && name.size() > 1 && name != "ORIGIN" && text::is_alpha(name.front()) &&
            std::ranges::all_of(name, [&](char c) {
                return text::is_alnum(c) || c == '_' || (c == '.' && opening == "{{");
            })) {
            return true;
        }
    }
    return false;
}

std::string level_in(const Strings& flags) {
    const auto found = std::find_if(flags.rbegin(), flags.rend(),
                                    [](const auto& flag) { return flag.starts_with("-O"); });
    return found == flags.rend() ? std::string() : *found;
}

/// Says each thing once for each place, since looking for its line is slow.
class FlagJudge {
public:
    explicit FlagJudge(const CheckContext& at)
        : at_(at),
          own_flags_(text::split(text::join(at.recording.property("python_compile"), " ") + " " +
                                 text::join(at.recording.property("python_link"), " "))),
          pythons_level_(level_in(own_flags_)) {
        extend(own_flags_, at.users_words);
    }

    void judge(const CompilerCall& step) {
        for (const std::string& flag : step.argv) {
            if (!text::is_among(flag, own_flags_)) {
                check_flag(step, flag);
            }
        }
        if (step.source.empty()) {
            check_rpaths(step);
        } else if (step.is_extensions) {
            check_optimisation(step);
        }
    }

    /// For a binary in the wheel that no step has linked. Its link would not tell, since CMake
    /// rewrites the rpath when it installs.
    void check_binary(const std::string& rpath, const Place& place) {
        for (const std::string& folder : text::split(rpath, ":")) {
            const auto names_it = [&](const std::string& flag) { return flag.ends_with(folder); };
            if (folder.empty() || std::ranges::none_of(own_flags_, names_it)) {
                check_rpath_folder({place}, rpath, folder);
            }
        }
    }

private:
    void report(const CompilerCall& step, std::string_view rule, const std::string& spelling,
                const std::string& message) {
        if (said_.emplace(rule, spelling, step.place.file, step.place.line).second) {
            at_.findings.add(rule, at_.locate(spelling, step.place), at_.paths.show_text(spelling),
                             at_.paths.show_text(message));
        }
    }

    void check_flag(const CompilerCall& step, const std::string& flag) {
        // A macro's value is a literal of its own in the script.
        const std::string value(flag.starts_with("-D") ? text::partition(flag, "=").after : flag);
        if (is_listed(flag, native_flags)) {
            report(step, "build/march-native", flag,
                   "compiles with " + flag + ", so the wheel may crash on another processor");
        } else if (has_enclosed_name(flag, "@", "@")) {
            report(step, "build/placeholder", value,
                   flag + " has a placeholder that was not filled");
        } else if (text::contains(flag, "$(") || text::contains(flag, "`") ||
                   has_enclosed_name(flag, "${", "}")) {
            constexpr std::size_t telling_length = 6;
            const std::string start = flag.substr(flag.find_first_of("$`"), telling_length);
            report(step, "build/unexpanded", start,
                   flag + " reaches the compiler as it is: no shell or make expands it");
        } else if (is_listed(flag, cxx_flags) && step.source.ends_with(".c") &&
                   !text::contains(step.argv.front(), "++") && !text::is_among("c++", step.argv)) {
            report(step, "build/cxx-flag-on-c", flag,
                   "gives the C source " + at_.paths.show_path(step.source) + " the C++ flag " +
                       flag + ", which Clang refuses");
        }
    }

    void check_optimisation(const CompilerCall& step) {
        const std::string level = level_in(step.argv);
        if (pythons_level_ <= "-O0" || level > "-O0" || level == "-O") {
            return;
        }
        const bool is_variable = any_listed("CFLAGS CXXFLAGS", [&](std::string_view name) {
            const Strings value = at_.recording.property(name);
            return !value.empty() && text::contains(text::join(value, " "), level);
        });
        CompilerCall cause = step;
        bool is_scripts = !is_variable;
        for (const Fact& fact : at_.recording.all(Kind::assignment)) {
            if (is_variable && fact.origin.is_observed() &&
                is_listed(fact.field(0), "CFLAGS CXXFLAGS")) {
                cause.place = fact.origin.place;
                is_scripts = true;
            }
        }
        if (!is_scripts || text::is_among(level, at_.users_words)) {
            return;
        }
        const std::string spelling = level.empty() ? "-O" : level;
        report(cause, "build/lost-optimisation", is_variable ? "FLAGS" : spelling,
               is_variable && level.empty()
                   ? "compiles with no -O: since setuptools 75.7, CFLAGS and CXXFLAGS replace "
                     "Python's flags"
                   : "compiles without optimisation");
    }

    void check_rpaths(const CompilerCall& step) {
        // The linker's own words, each with the compiler's word that it came from.
        std::vector<std::pair<std::string, std::string>> words;
        for (const std::string& flag : step.argv) {
            const bool is_list = flag.starts_with("-Wl,");
            for (const std::string& word :
                 is_list ? text::split(flag.substr(4), ",") : Strings{flag}) {
                if (word != "-Xlinker" && !text::is_among(flag, own_flags_)) {
                    words.emplace_back(word, flag);
                }
            }
        }
        for (auto word = words.begin(); word != words.end(); ++word) {
            const auto [option, value, has_value] = text::partition(word->first, "=");
            if (is_listed(option, "-rpath --rpath -R")) {
                const bool has_next = !has_value && word + 1 != words.end();
                check_rpath(step, word->second, has_next ? word[1].first : std::string(value));
            } else if (word->first.starts_with("-R/")) {
                check_rpath(step, word->second, word->first.substr(2));
            }
        }
    }

    void check_rpath(const CompilerCall& step, const std::string& flag,
                     const std::string& folders) {
        if (folders.empty() || folders.starts_with('-')) {
            report(step, "build/dangling-rpath", flag,
                   flag + " has no value, so the linker takes its next argument for the rpath");
            return;
        }
        for (const std::string& folder : text::split(folders, ":")) {
            check_rpath_folder(step, flag, folder);
        }
    }

    void check_rpath_folder(const CompilerCall& step, const std::string& whole,
                            const std::string& folder) {
        if (path::is_absolute(folder)) {
            report(step, "build/absolute-rpath", folder,
                   "links with the absolute rpath " + folder + "; start it with $ORIGIN");
        } else if (!is_listed(folder, "$ORIGIN* ${ORIGIN}*")) {
            report(step, "build/dangling-rpath", folder.empty() ? whole : folder,
                   "the rpath " + text::quoted(folder) +
                       " is relative to the folder that Python is run in; start it with $ORIGIN");
        }
    }

    const CheckContext& at_;
    Strings own_flags_;  ///< Python's and the user's.
    std::string pythons_level_;
    std::set<std::tuple<std::string, std::string, std::string, int>> said_;
};

void check_shared_sources(const CheckContext& at) {
    const std::vector<Extension> extensions = extensions_in(at.recording);
    std::map<std::string, const Extension*> first_user;
    for (const Extension& extension : extensions) {
        for (const std::string& source : extension["sources"]) {
            const std::string file = at.paths.resolve(source);
            const Extension& first = *first_user.try_emplace(file, &extension).first->second;
            if (any_listed("define_macros undef_macros include_dirs extra_compile_args",
                           [&](std::string_view name) { return first[name] != extension[name]; })) {
                const std::string shown = at.paths.show_path(file);
                at.findings.add("build/shared-source", {extension.place, Route::direct}, shown,
                                shown + " is in " + first.name() + " and in " + extension.name() +
                                    " with other flags; setuptools gives both one object file");
            }
        }
    }
}

}  // namespace

bool has_placeholder(std::string_view text) {
    return has_enclosed_name(text, "@", "@") || has_enclosed_name(text, "${", "}") ||
           has_enclosed_name(text, "{{", "}}");
}

void check_flags(const CheckContext& at) {
    FlagJudge judge(at);
    std::set<std::string> linked;
    for (const CompilerCall& step : compiler_calls(at)) {
        judge.judge(step);
        linked.insert(step.linked);
    }
    const Links links(at.recording);
    for (const Fact& member : at.recording.all(Kind::member)) {
        if (!member.field(2).empty() && !linked.contains(path::basename(member.field(0)))) {
            const Fact* maker = links.maker_of(member.field(0));
            judge.check_binary(member.field(2), maker == nullptr ? Place() : maker->origin.place);
        }
    }
    check_shared_sources(at);
    for (const Fact& literal : at.recording.all(Kind::literal)) {
        if (is_listed(literal.field(0), native_flags) && literal.field(1) == "branch") {
            at.findings.add("build/march-native", literal.origin, literal.field(0),
                            "may compile with " + literal.field(0));
        }
    }
}

void check_placeholders(const CheckContext& at) {
    std::set<std::string> said;
    for (const Kind kind : {Kind::setting, Kind::property}) {
        for (const Fact& fact : at.recording.all(kind)) {
            const std::string keyword = fact.field(0);
            if (is_listed(keyword, prose_keywords) || is_listed(keyword, "sdist python_* *FLAGS")) {
                continue;
            }
            for (const std::string& value : fact.fields_from(1)) {
                if (!has_placeholder(value) || (kind == Kind::property && said.contains(value))) {
                    continue;
                }
                said.insert(value);
                at.findings.add("build/placeholder",
                                {at.locate(value, at.extent_of(fact)).place, fact.origin.route},
                                value,
                                keyword + " has a placeholder that was not filled: " + value);
            }
        }
    }
}

}  // namespace pyext::audit
