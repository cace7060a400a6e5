#include "audit/recording/recorder.hpp"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "audit/rules/programs.hpp"
#include "audit/words.hpp"
#include "os/elf.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::audit {
namespace {

using sandbox::Event;
using sandbox::EventKind;

/// Bounds what a build can make pyext remember beside the recording.
constexpr std::size_t most_remembered = 1'000'000;
constexpr std::size_t most_spawns = 256;

/// By `EventKind`.
constexpr auto event_kinds =
    std::to_array({Kind::read, Kind::write, Kind::run, Kind::connect, Kind::listen, Kind::signal});

bool announces(const Message& message, const Event& event) {
    if (event.action == EventKind::read || event.action == EventKind::write) {
        return message.kind == Kind::touch &&
               std::ranges::any_of(message.fields, [&](const std::string& spelled) {
                   const std::string name = path::basename(path::normalize(spelled));
                   return is_listed(name, ". ..") || name == path::basename(event.target);
               });
    }
    return event.action == EventKind::execute
               ? message.kind == Kind::spawn
               : message.kind == Kind::lookup ||
                     (message.kind == Kind::touch && message.fields.empty());
}

/// The other messages are about a line that the interpreter need not be at.
bool tells_position(const Message& message) {
    return message.origin.is_observed() && message.kind != Kind::layout &&
           (message.kind < Kind::dropped || message.kind == Kind::setting);
}

/// The engine makes thousands of these, which are not worth a signal each.
bool is_plain_read(const Fact& fact) {
    return fact.kind == Kind::read && fact.provenance == Provenance::shipped;
}

bool is_in_tree(Zone zone) { return zone == Zone::project || zone == Zone::above_project; }

}  // namespace

Recorder::Recorder(PathClassifier& paths, Recording& recording)
    : paths_(paths),
      recording_(recording),
      reader_([this](auto&&... parts) { receive(std::forward<decltype(parts)>(parts)...); }) {}

void Recorder::receive(Message message, pid_t process, pid_t thread) {
    if (message.kind == Kind::layout && !has_started_) {
        paths_.set_layout(message.field(0), message.field(1));
    }
    if (message.kind == Kind::start && !std::exchange(has_started_, true)) {
        reading_process_ = static_cast<pid_t>(text::to_integer(message.field(0)).value_or(0));
    }
    if (tells_position(message)) {
        // Only a process that the kernel has shown is remembered, so that none can be made up.
        if (const auto known = processes_.find(process); known != processes_.end()) {
            follow(known->second, message);
        }
        if (latest_by_thread_.size() == most_spawns) {
            latest_by_thread_.clear();
        }
        latest_by_thread_[thread] = message;
    }
    if (message.kind == Kind::temporary) {
        paths_.note_temporary(message.field(0));
    } else if (message.kind == Kind::native || message.kind == Kind::read) {
        Fact fact{message};
        fact.provenance = provenance_of(message.field(0));
        recording_.add(std::move(fact));
    } else if (message.kind != Kind::touch && message.kind != Kind::spawn) {
        recording_.add({std::move(message)});
    }
}

void Recorder::follow(Process& interpreter, const Message& message) {
    interpreter.is_interpreter = true;
    if (!message.origin.place.file.empty()) {
        interpreter.place = message.origin.place;
    }
    if (message.kind == Kind::here && interpreter.question) {
        const std::shared_ptr<Question> question = std::exchange(interpreter.question, nullptr);
        question->answer = interpreter.place;
        for (Fact* const fact : question->facts) {
            const bool is_childs = fact->origin.route == Route::child;
            fact->origin = {
                interpreter.place,
                is_childs ? Route::child : std::max(message.origin.route, Route::standard)};
        }
    } else if (message.kind == Kind::spawn) {
        latest_spawn_ = interpreter.place;
        interpreter.spawns.emplace_front(message.field(0), interpreter.place);
        interpreter.spawns.resize(std::min(interpreter.spawns.size(), most_spawns));
    }
}

std::shared_ptr<Recorder::Question> Recorder::ask(Process& interpreter, pid_t number) {
    if (!interpreter.question && number > 0) {
        interpreter.question = std::make_shared<Question>();
        ::kill(number, where_signal);
    }
    return interpreter.question;
}

Recorder::Process& Recorder::process_of(const Event& event) {
    const auto [entry, is_new] = processes_.try_emplace(event.lineage.front().inside);
    Process& process = entry->second;
    if (!is_new) {
        return process;
    }
    // For one that has left its parent behind, as a daemon does.
    process.place = latest_spawn_;
    for (const sandbox::ProcessNumbers& ancestor : event.lineage.subspan(1)) {
        const auto known = processes_.find(ancestor.inside);
        if (known != processes_.end() && known != entry) {
            const Process& parent = known->second;
            process = {.place = parent.place,
                       .question = parent.is_interpreter ? nullptr : parent.question,
                       .starter = parent.is_interpreter ? std::optional(ancestor) : std::nullopt,
                       .program = parent.program,
                       .is_nested = parent.is_nested || !parent.is_wrapper,
                       .is_engines = parent.is_engines};
            break;
        }
    }
    // A fork of the interpreter speaks before its first event.
    if (const auto said = latest_by_thread_.find(event.thread); said != latest_by_thread_.end()) {
        follow(process, said->second);
    }
    return process;
}

/// At the first program that an interpreter's child runs.
void Recorder::find_starting_line(const Event& event, Process& child) {
    const sandbox::ProcessNumbers starter = *std::exchange(child.starter, std::nullopt);
    Process& parent = processes_[starter.inside];
    const auto announced = std::ranges::find_if(parent.spawns, [&](const auto& spawn) {
        return !event.argv.empty() && spawn.first == event.argv.back();
    });
    if (announced != parent.spawns.end()) {
        child.place = announced->second;
        parent.spawns.erase(announced);
    } else if (purpose_of(path::basename(event.target), event.argv) == Purpose::compiler) {
        child.is_engines = true;
    } else if (event.lineage.size() > 1 && event.lineage[1].outside == starter.outside) {
        child.question = ask(parent, starter.outside);
    }
}

Provenance Recorder::provenance_of(const std::string& real) const {
    if (changed_.contains(real)) {
        return Provenance::made;
    }
    if (!os::is_file(real)) {
        return Provenance::missing;
    }
    const Zone zone = paths_.zone_of(real);
    return is_in_tree(zone)       ? Provenance::shipped
           : zone == Zone::system ? Provenance::elsewhere
                                  : Provenance::made;
}

/// Nearly all events are reads of the toolchain and work in the build's own folders.
bool Recorder::is_worth_keeping(const Event& event, Fact& fact) {
    if (event.action != EventKind::read && event.action != EventKind::write) {
        return has_started_;
    }
    const Zone zone = paths_.zone_of(event.real);
    if (!is_in_tree(zone)) {
        const bool is_read = event.action == EventKind::read;
        const bool is_usual = zone == Zone::scratch || (is_read && zone == Zone::system);
        return has_started_ &&
               (!is_usual || (is_read && is_listed(event.real, "/etc/passwd */environ")) ||
                (zone == Zone::system && holds_credentials(event.real)));
    }
    const bool is_git_setting = has_listed_step(event.real, ".git/hooks .git/config");
    auto& seen = event.action == EventKind::read ? used_ : changed_;
    const bool is_audits_own = event.action == EventKind::read && event.thread == reading_process_;
    if (!has_started_ || is_audits_own || seen.contains(event.real)) {
        return false;
    }
    fact.provenance = provenance_of(event.real);
    if (seen.size() < most_remembered && (zone == Zone::project || &seen == &changed_)) {
        seen.insert(event.real);
    }
    return fact.provenance == Provenance::shipped || is_git_setting;
}

void Recorder::on_event(const Event& event) {
    Process& process = process_of(event);
    Fact fact{{event_kinds.at(static_cast<std::size_t>(event.action)), {}, {event.real}}};
    if (event.action == EventKind::execute) {
        if (process.starter && !process.is_interpreter) {
            find_starting_line(event, process);
        }
        // A link in the project could give any program the name of a compiler.
        const bool is_installed = paths_.zone_of(event.target) == Zone::system;
        process.program = path::basename(is_installed ? event.target : event.real);
        fact.provenance = provenance_of(event.real);
        const bool is_own = fact.provenance >= Provenance::made;
        fact.is_binary = is_own && os::is_elf_file(event.real);
        process.is_wrapper = !has_started_ || (is_own && !fact.is_binary) ||
                             purpose_of(process.program, event.argv) == Purpose::wrapper;
        fact.fields = event.argv;
        fact.directory = event.directory;
    }
    if (is_worth_keeping(event, fact)) {
        attribute(event, process, std::move(fact));
    }
    if (event.action == EventKind::execute) {
        process.is_interpreter = false;
    }
}

void Recorder::attribute(const Event& event, Process& process, Fact fact) {
    fact.is_from_kernel = true;
    fact.program = process.program;
    fact.is_nested = process.is_nested;
    fact.is_engines = process.is_engines;
    fact.origin = {process.place, process.is_interpreter ? Route::engine : Route::child};
    std::shared_ptr<Question> question = process.is_interpreter ? nullptr : process.question;
    if (process.is_interpreter) {
        const auto latest = latest_by_thread_.find(event.thread);
        if (latest != latest_by_thread_.end() && announces(latest->second, event)) {
            fact.origin = latest->second.origin;
        } else if (const sandbox::ProcessNumbers self = event.lineage.front();
                   event.thread == self.inside && event.action != EventKind::execute &&
                   !is_plain_read(fact)) {
            question = ask(process, self.outside);
        }
    }
    if (question && question->answer) {
        fact.origin.place = *question->answer;
    }
    if (Fact* const kept = recording_.add(std::move(fact)); kept && question && !question->answer) {
        question->facts.push_back(kept);
    }
}

}  // namespace pyext::audit
