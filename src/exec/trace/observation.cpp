#include "exec/trace/observation.hpp"

#include <algorithm>
#include <array>

#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

/// The loader and the C library read these without a call that the logger sees.
constexpr auto unseen_variables = std::to_array<std::string_view>(
    {"LD_LIBRARY_PATH", "LD_PRELOAD", "LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES"});

Why doubt_about(const Activity& activity, const Key& key, Survey& survey) {
    if (activity.has_caching_launcher) {
        return {Reason::launcher};
    }
    const auto was_read = [&](const auto& input) {
        const auto use = activity.uses.find(input.first);
        return use != activity.uses.end() && use->second.operation == preload::Operation::read;
    };
    // A program that makes its own system calls starts like any other, and then says nothing.
    if (!activity.is_complete || !std::ranges::all_of(key.inputs, was_read)) {
        return {Reason::untraced};
    }
    if (activity.used_network) {
        return {Reason::network};
    }
    if (activity.read_clock) {
        return {Reason::clock};
    }
    for (const std::string_view path : activity.written_by_toolchain) {
        if (survey.status(std::string(path)).type == os::FileType::regular) {
            return {Reason::extra_output, std::string(path)};
        }
    }
    for (const auto& [path, digest] : key.inputs) {
        if (survey.establish(FactKind::content, path).value != digest) {
            return {Reason::changed_while_running, path};
        }
    }
    return activity.first_outdated(survey);
}

class FactFinder {
public:
    FactFinder(const Activity& activity, const Recipe& recipe, Survey& survey)
        : activity_(activity), recipe_(recipe), survey_(survey), programs_(searched_programs()) {
        const Context& context = recipe.context();
        for (const std::string& folder : text::split(context.variable("PATH"), ":")) {
            const auto names_folder = [&](const std::string& word) {
                return word.starts_with('-') && text::contains(word, folder);
            };
            if (path::is_absolute(folder) && std::ranges::none_of(recipe.argv, names_folder)) {
                program_folders_.insert(path::normalize(folder));
            }
        }
        given_folders_ = {context.directory, context.logical_directory(),
                          path::normalize(context.variable("TMPDIR"))};
    }

    Observation find(const Key& key) && {
        add_variables();
        for (const auto& [name, use] : activity_.uses) {
            const std::string path(name);
            if (!key.inputs.contains(path)) {
                add_use(path, use);
            }
            if (use.operation == preload::Operation::read) {
                pin_if_names_root(path);
            }
        }
        for (const auto& [alias, real] : activity_.real_paths) {
            const auto use = activity_.uses.find(real);
            if (use != activity_.uses.end() && use->second.operation == preload::Operation::read) {
                found_.facts.push_back({FactKind::alias, std::string(alias), std::string(real)});
            }
        }
        for (const std::string& name : programs_) {
            add(FactKind::program, name);
        }
        if (is_placed_) {
            add(FactKind::place);
        }
        // The first broken fact is the explanation, and a new compiler explains all the others.
        std::ranges::stable_partition(found_.facts, [](const Fact& fact) {
            return fact.kind == FactKind::tool || fact.kind == FactKind::program;
        });
        return std::move(found_);
    }

private:
    [[nodiscard]] std::set<std::string> searched_programs() const {
        std::set<std::string> names(activity_.searched_programs.begin(),
                                    activity_.searched_programs.end());
        if (!text::contains(recipe_.argv.front(), "/")) {
            names.insert(recipe_.argv.front());
        }
        return names;
    }

    const Fact& add(FactKind kind, const std::string& subject = {}) {
        return found_.facts.emplace_back(survey_.establish(kind, subject));
    }

    void add_variables() {
        std::set<std::string_view> names = activity_.variables;
        names.insert(unseen_variables.begin(), unseen_variables.end());
        for (const std::string_view name : names) {
            const bool names_root =
                survey_.roots().is_mentioned_in(recipe_.context().variable(name));
            // A Python wrapper asks for its import path, which is part of the whole environment.
            if (!is_incidental_variable(name) && !(names_root && name.starts_with("PYTHON"))) {
                add(FactKind::variable, std::string(name));
                is_placed_ |= names_root;
            }
        }
        if (activity_.has_wrapper) {
            add(FactKind::environment);
            add(FactKind::processor);  // It may have added -march=native.
            is_placed_ |= !recipe_.context().options.portable_paths;
        }
    }

    void add_use(const std::string& path, const Activity::Use& use) {
        if (use.operation == preload::Operation::probed) {
            add_probe(path, use);
        } else if (use.was_fresh || use.has_varied) {
            found_.doubt = {Reason::changed_while_running, path};
        } else if (use.status.type == os::FileType::directory) {
            add(FactKind::listing, path);
        } else if (add(use.operation == preload::Operation::loaded ? FactKind::tool
                                                                   : FactKind::content,
                       path)
                       .value.empty()) {
            found_.doubt = {Reason::special_file, path};
        }
    }

    /// A search of `PATH` is remembered by its outcome, so that unrelated folders may come and go.
    void add_probe(const std::string& path, const Activity::Use& use) {
        if (!use.was_found && program_folders_.contains(path::dirname(path))) {
            programs_.insert(path::basename(path));
        } else if (!use.was_found || !text::is_among(path, given_folders_)) {
            add(FactKind::type, path);
        }
    }

    /// After a move, a path that is spelt out inside a source would still lead to the old place.
    void pin_if_names_root(const std::string& path) {
        if (!is_placed_ && !found_.doubt && recipe_.is_compile() &&
            !survey_.roots().all().empty() && !path.starts_with("/usr/include/") &&
            !path.starts_with("/usr/lib/") && survey_.status(path).type == os::FileType::regular) {
            is_placed_ = file_mentions(recipe_.context().resolve(path), survey_.roots().folders());
        }
    }

    const Activity& activity_;
    const Recipe& recipe_;
    Survey& survey_;
    std::set<std::string> programs_;
    std::set<std::string> program_folders_;
    Strings given_folders_;
    Observation found_;
    bool is_placed_ = false;
};

}  // namespace

Observation observe(Activity activity, const Recipe& recipe, const Key& key,
                    const Strings& own_paths, Survey& survey) {
    const auto is_own = [&](std::string_view path) {
        return std::ranges::any_of(own_paths,
                                   [&](const std::string& own) { return path.starts_with(own); });
    };
    std::erase_if(activity.uses, [&](const auto& use) { return is_own(use.first); });
    std::erase_if(activity.written_by_toolchain, is_own);
    if (Why doubt = doubt_about(activity, key, survey)) {
        return {.doubt = std::move(doubt)};
    }
    return FactFinder(activity, recipe, survey).find(key);
}

}  // namespace pyext::exec
