#include "exec/trace/input_journal.hpp"

#include <fcntl.h>

#include "exec/trace/in_place_record.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view journal_variable = "PYEXT_INPUT_JOURNAL";

std::string journal_entry(char kind, const std::string& path, std::int64_t changed_ns) {
    return std::string{kind, '\0'} + path + '\0' + std::to_string(changed_ns) + '\0';
}

/// In one write, since other processes append too.
void append_to_journal(const Context& context, const std::string& entries) {
    const os::Descriptor file(
        ::open(context.variable(journal_variable).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
    os::write_fully(file.get(), entries);
}

}  // namespace

bool has_journal(const Context& context) { return context.environment.contains(journal_variable); }

void journal_inputs(const std::vector<Dependency>& dependencies, InputSnapshot& snapshot) {
    const Context& context = snapshot.context();
    if (!has_journal(context)) {
        return;
    }
    std::string entries;
    for (const Dependency& dependency : dependencies) {
        const std::string& path = dependency.subject;
        if (dependency.kind == DependencyKind::content) {
            entries += journal_entry('r', context.resolve(path), snapshot.status(path).changed_ns);
        } else if (dependency.kind == DependencyKind::type && dependency.value.empty()) {
            entries += journal_entry('m', context.resolve(path), 0);
        }
    }
    append_to_journal(context, entries);
}

void journal_inputs(const ParsedCommand& command, const std::vector<Dependency>& dependencies,
                    InputSnapshot& snapshot) {
    if (!has_journal(command.context()) || (!command.is_compile() && !command.is_link())) {
        return;
    }
    std::vector<Dependency> all = dependencies;
    if (all.empty() && command.is_compile()) {
        add_project_headers(command, snapshot, all);
    }
    for (const std::size_t word : command.invocation.inputs) {
        all.push_back({DependencyKind::content, command.argv[word]});
    }
    journal_inputs(all, snapshot);
    append_to_journal(command.context(),
                      journal_entry('w', command.context().resolve(command.output()), 0));
}

void journal_failure(const ParsedCommand& command) {
    if (has_journal(command.context()) && (command.is_compile() || command.is_link())) {
        const std::string subject = command.is_compile() ? command.source() : command.output();
        append_to_journal(command.context(),
                          journal_entry('f', command.context().resolve(subject), 0));
    }
}

}  // namespace pyext::exec
