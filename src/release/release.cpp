#include "release/release.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "commands/copy/source_copy.hpp"
#include "os/files.hpp"
#include "os/machine.hpp"
#include "os/path.hpp"
#include "project/pyproject/toml_reader.hpp"
#include "release/build_board.hpp"
#include "release/delivery.hpp"
#include "release/plan.hpp"
#include "release/portability.hpp"
#include "release/testing.hpp"
#include "release/wheel.hpp"
#include "standards/specifier.hpp"

namespace pyext::release {
namespace {

/// Empty unless pyproject.toml states it. The sdist has the last word.
std::string stated_requires_python(const std::string& project) try {
    const std::string source = os::read_regular_file(path::join(project, "pyproject.toml"));
    const std::string stated =
        project::parse_toml(text::tidy_text(source), "")["project"]["requires-python"].text;
    return standards::SpecifierSet::parse(stated).str();
} catch (const Error&) {
    return {};
}

/// In every Python's build, so that all have the same flags. A flag that named the headers' own
/// folder would tie each object to that Python.
void hide_headers(const Target& target, Toolchain& tools) {
    if (const std::string above = path::dirname(target.headers); above != "/usr/include") {
        tools.hide_folder(above, "/python/include");
    }
}

class Release {
public:
    explicit Release(const Options& options)
        : options_(options),
          width_(options.settings.jobs.value_or(os::usable_cores())),
          workspace_{options, scratch_.path(), {path::join(scratch_.path(), "slots"), width_}},
          tools_python_(python_for_tools(options)),
          conda_(options, tools_python_) {}

    Summary run() {
        const PythonChoice first =
            choose_pythons(options_, stated_requires_python(options_.project));
        toolchains_ = prepare_toolchains(options_, conda_);
        make_sdist(first);
        const PythonChoice pythons = choose_pythons(options_, sdist_->field("python_requires"));
        python_count_ = pythons.chosen.size();
        for (Toolchain& tools : toolchains_) {
            for (const interpreters::TargetPython& python : pythons.chosen) {
                plan_.entries.push_back({prepare_target(python, tools, options_, conda_)});
                hide_headers(plan_.entries.back().target, tools);
            }
        }
        tools_.emplace(tools_python_, options_.settings, options_.project, tool_requirements());
        for (const auto stage : {&Release::builds, &Release::checks, &Release::tests}) {
            if (!plan_.has_failed()) {
                run_steps((this->*stage)(), width_);
                plan_.share_wheels();
            }
        }
        Summary summary{.rows = plan_.rows(),
                        .left_out = pythons.left_out,
                        .bundled = plan_.bundled(),
                        .output = options_.output,
                        .has_passed = !plan_.has_failed()};
        if (summary.has_passed) {
            const Deliveries all = files();
            deliver(all);
            summary.strangers = other_archives(options_.output, all);
            summary.remarks = remarks();
        }
        return summary;
    }

private:
    [[nodiscard]] Strings remarks() const {
        Strings lines;
        if (options_.test.empty()) {
            lines.emplace_back("No test command is set, so the wheels were only imported.");
        }
        if (const std::string version = sdist_->field("version"); text::contains(version, "+")) {
            lines.push_back("PyPI refuses the version " + version +
                            ", which has a local part. If it comes from Git, commit and tag.");
        }
        return lines;
    }

    /// With the user's usual Python if that is among them, which spares fetching another.
    void make_sdist(const PythonChoice& pythons) {
        const auto usual = std::ranges::find(pythons.chosen, tools_python_.version,
                                             &interpreters::TargetPython::version);
        const Target target =
            prepare_target(usual == pythons.chosen.end() ? pythons.chosen.back() : *usual,
                           toolchains_.front(), options_, conda_);
        const auto work = [&](const std::string&) { return build_sdist(workspace_, target); };
        run_steps({{"building the sdist", work, &plan_.sdist}}, 1);
        if (!plan_.sdist.has_passed()) {
            throw Error(ErrorKind::exec, "the release has failed; nothing was written");
        }
        sdist_.emplace(plan_.sdist.answer, target);
    }

    /// Answers with nothing if an earlier Python's wheel serves, or the first build has failed.
    [[nodiscard]] Strings build_entry(std::size_t number, const std::string& log) const {
        const BuildBoard board(workspace_);
        board.note_start(number);
        const Target& target = plan_.entries[number].target;
        const std::size_t first = number - (number % python_count_);
        if (number != first && board.await_shared_work(first)) {
            return {};
        }
        for (std::size_t earlier = 0; earlier < number; ++earlier) {
            const auto wheel = board.wheel_of(earlier);
            if (wheel && serves(*wheel, plan_.entries[earlier].target, target)) {
                return {};
            }
        }
        const auto follows = [&](bool wait) -> std::optional<bool> {
            const auto wheel = number == first ? std::nullopt
                               : wait          ? board.await_wheel(first)
                                               : board.wheel_of(first);
            return wheel ? std::optional(wheel->has_private_runtime) : std::nullopt;
        };
        const BuiltWheel wheel = build_wheel(
            workspace_,
            {*sdist_, target, plan_.entries[first].target.python.version, follows, log});
        board.note_wheel(number, wheel);
        return wheel.fields();
    }

    Step portable_step(Entry& entry) const {
        const auto work = [this, &entry](const std::string&) {
            const PortableWheel wheel =
                make_portable(workspace_, *tools_, entry.built(), entry.target);
            Strings answer = {wheel.file, wheel.debug_folder};
            extend(answer, wheel.bundled);
            return answer;
        };
        return {"making the wheel portable for " + entry.target.label(), work, &entry.portable};
    }

    /// The oldest Python of each architecture goes first. That fills the cache for the others, and
    /// shows whether they need a wheel of their own.
    std::vector<Step> builds() {
        std::vector<Step> steps;
        for (std::size_t python = 0; python < python_count_; ++python) {
            for (std::size_t number = python; number < plan_.entries.size();
                 number += python_count_) {
                Entry& entry = plan_.entries[number];
                steps.push_back({"building for " + entry.target.label(),
                                 std::bind_front(&Release::build_entry, this, number), &entry.build,
                                 true});
            }
        }
        return steps;
    }

    /// auditwheel changes neither the metadata nor the symbols, so all three can run side by side.
    std::vector<Step> checks() {
        std::vector<Step> steps;
        Strings archives = {sdist_->file};
        for (Entry& entry : plan_.entries) {
            if (entry.served_by != nullptr) {
                continue;
            }
            const std::string file = archives.emplace_back(entry.built().file);
            const auto work = [this, file](const std::string&) {
                check_stable_abi(*tools_, file);
                return Strings();
            };
            if (WheelName(file).is_abi3()) {
                steps.push_back(
                    {"running abi3audit for " + entry.target.label(), work, &entry.stable_abi});
            }
        }
        const auto work = [this, archives](const std::string&) {
            check_with_twine(*tools_, archives);
            return Strings();
        };
        steps.push_back({"running twine check", work, &plan_.twine});
        for (Entry& entry : plan_.entries) {
            if (entry.served_by == nullptr) {
                steps.push_back(portable_step(entry));
            }
        }
        return steps;
    }

    std::vector<Step> tests() {
        std::vector<Step> steps;
        for (Entry& entry : plan_.entries) {
            const auto work = [this, &entry](const std::string&) {
                const Entry& owner = entry.owner();
                return test_wheel({options_, *tools_, entry.target, owner.portable.answer.at(0),
                                   !owner.built().sharing_cxx.empty()});
            };
            if (!entry.target.runner.executable.empty()) {
                steps.push_back({"testing with " + entry.target.label(), work, &entry.test});
            }
        }
        return steps;
    }

    [[nodiscard]] Deliveries files() const {
        Deliveries all = {
            {sdist_->file, path::join(options_.output, path::basename(sdist_->file))}};
        for (const Entry& entry : plan_.entries) {
            if (entry.served_by != nullptr) {
                continue;
            }
            const std::string name = path::basename(entry.portable.answer.at(0));
            all.emplace_back(entry.portable.answer.at(0), path::join(options_.output, name));
            for (const auto& file : check::members_below(entry.portable.answer.at(1))) {
                all.emplace_back(file.file, path::join(options_.debug_files,
                                                       path::without_extension(name), file.name));
            }
        }
        return all;
    }

    const Options& options_;
    unsigned width_;
    os::TemporaryDirectory scratch_{commands::place_for_copies()};
    Workspace workspace_;
    interpreters::TargetPython tools_python_;
    Conda conda_;
    std::vector<Toolchain> toolchains_;
    std::optional<KeptEnvironment> tools_;
    std::optional<Sdist> sdist_;
    Plan plan_;
    std::size_t python_count_ = 0;
};

}  // namespace

Summary release(const Options& options) { return Release(options).run(); }

}  // namespace pyext::release
