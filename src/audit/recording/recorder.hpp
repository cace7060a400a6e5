#pragma once

#include <deque>
#include <memory>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "audit/recording/path_classifier.hpp"
#include "audit/recording/recording.hpp"
#include "sandbox/supervisor/events.hpp"

namespace pyext::audit {

/// Keeps the record, outside the sandbox, and ties each of the kernel's events to a line.
///
/// The interpreter says where it is before each operation that it knows of, and a child belongs to
/// the line that started it. Native code announces nothing: the interpreter is then sent
/// `where_signal`, and answers as soon as that code returns.
class Recorder : public sandbox::Observer {
public:
    Recorder(PathClassifier& paths, Recording& recording);

    void on_event(const sandbox::Event& event) override;
    void on_channel(std::string_view bytes) override { reader_.feed(bytes); }

    [[nodiscard]] bool has_met_noise() const { return reader_.has_met_noise(); }

private:
    /// A line that an interpreter has yet to name, with the facts that wait for it.
    struct Question {
        std::vector<Fact*> facts{};
        std::optional<Place> answer{};
    };
    struct Process {
        Place place{};  ///< The latest, for an interpreter; else the one that started it.
        std::shared_ptr<Question> question{};
        /// The interpreter that it comes from, until it runs a program.
        std::optional<sandbox::ProcessNumbers> starter{};
        std::string program{};
        bool is_interpreter = false;
        bool is_nested = false;
        bool is_engines = false;
        bool is_wrapper = true;
        /// The last words of commands that it has announced, and that have not been seen.
        std::deque<std::pair<std::string, Place>> spawns{};
    };

    void receive(Message message, pid_t process, pid_t thread);
    Process& process_of(const sandbox::Event& event);
    void follow(Process& interpreter, const Message& message);
    void find_starting_line(const sandbox::Event& event, Process& child);
    [[nodiscard]] bool is_worth_keeping(const sandbox::Event& event, Fact& fact);
    [[nodiscard]] Provenance provenance_of(const std::string& real) const;
    void attribute(const sandbox::Event& event, Process& process, Fact fact);
    static std::shared_ptr<Question> ask(Process& interpreter, pid_t number);

    PathClassifier& paths_;
    Recording& recording_;
    MessageReader reader_;
    std::unordered_map<pid_t, Process> processes_;
    std::unordered_map<pid_t, Message> latest_by_thread_;
    Place latest_spawn_;
    /// The project's paths that have been read, and those that have been changed.
    std::unordered_set<std::string> used_;
    std::unordered_set<std::string> changed_;
    pid_t reading_process_ = 0;
    bool has_started_ = false;
};

}  // namespace pyext::audit
