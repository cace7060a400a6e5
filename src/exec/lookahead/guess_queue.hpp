#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "exec/lookahead/argument_patch.hpp"
#include "exec/lookahead/speculative_run.hpp"
#include "exec/precompiled.hpp"

namespace pyext::exec {

/// What look-ahead has for a real command.
struct Claim {
    std::shared_ptr<SpeculativeRun> run{};
    /// Why there is no run.
    Why why{};
};

/// The commands that are predicted to come, and which of them to run next. It only decides. Not
/// thread-safe.
class GuessQueue {
public:
    struct Guess {
        Action predicted;  ///< As it was given, before any patch.
        std::size_t group = 0;
        std::string kind{};     ///< Commands of one kind are corrected alike.
        std::string subject{};  ///< What a real command is recognised by, even if it differs.
        std::string signature{};
        bool is_link = false;
        bool is_runnable = false;
        bool is_remote = false;
        bool has_source = false;
        bool is_claimed = false;
        int retries = 0;
        Cost cost{};
        std::shared_ptr<SpeculativeRun> run{};
    };

    GuessQueue(const PrecompiledHeaders& headers, const BuildLog& log)
        : headers_(&headers), log_(&log) {}

    /// Replaces the prediction. Guesses that are still wanted go on, and patches stay.
    void expect(const std::vector<std::vector<Action>>& groups);
    /// See `Executor::locate_source`.
    void locate_source(const std::string& source, const std::string& file);
    /// Cancels every guess, and forgets all but what wrappers do.
    void clear();

    /// Strikes the real commands off, and corrects the rest by the way in which they differ.
    [[nodiscard]] std::vector<Claim> claim(const std::vector<const ParsedCommand*>& commands);
    /// A guess turned out stale or wrong, so the script has changed something. Finished guesses are
    /// checked again, and repeated if need be.
    void distrust();
    /// A predicted command was not in the cache, so no other is presumed to be from now on.
    void note_miss();
    /// The wrapper of `outer` has started `inner`. Its other commands are guessed as it would
    /// change them; the wrapper itself never runs for a guess.
    void note_unwrapped(const ParsedCommand& outer, const Strings& inner);
    /// Cancels the youngest guess, to be run again later, unless one is already on its way out.
    void yield();

    /// A link whose objects are ready, else the longest compile. Null if there is none for now.
    [[nodiscard]] Guess* next();
    [[nodiscard]] std::shared_ptr<SpeculativeRun> start(Guess& guess, Pool::Slot& slot);
    void note_finished(const SpeculativeRun& run);

    [[nodiscard]] std::size_t unclaimed() const { return unclaimed_; }

private:
    struct Group {
        std::string name;
        std::size_t first;
        std::size_t end;
    };

    [[nodiscard]] ParsedCommand command_of(const Guess& guess) const;
    [[nodiscard]] ParsedCommand unwrapped(ParsedCommand command) const;
    void predict(Guess& guess);
    [[nodiscard]] std::string file_of(const Guess& guess) const;
    void look_for_source(Guess& guess) const;
    [[nodiscard]] Guess* match(const ParsedCommand& command, const std::string& signature);
    void drop_run(Guess& guess);
    void cancel_unwanted();
    [[nodiscard]] bool is_ready_to_link(const Guess& link) const;

    const PrecompiledHeaders* headers_;
    const BuildLog* log_;
    std::vector<Guess> guesses_;
    std::vector<Group> groups_;
    std::multimap<std::string, std::size_t> by_subject_;
    std::map<std::string, std::shared_ptr<SpeculativeRun>> runs_;  ///< By signature.
    std::shared_ptr<SpeculativeRun> yielding_;
    std::map<std::string, PatchChooser> patches_;  ///< By kind.
    std::map<Strings, ArgumentPatch> wrappers_;    ///< By the words of the program.
    std::map<std::string, std::string> located_sources_;
    std::set<std::string> issued_outputs_;
    std::set<std::string> unwatchable_kinds_;
    std::shared_ptr<const Context> latest_context_;
    std::size_t unclaimed_ = 0;
    bool has_missed_ = false;
};

}  // namespace pyext::exec
