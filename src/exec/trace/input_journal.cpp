#include "exec/trace/input_journal.hpp"

#include "exec/trace/in_place_record.hpp"
#include "os/files.hpp"

namespace pyext::exec {
namespace {

Strings journal_entry(char kind, const std::string& path, std::int64_t changed_ns) {
    return {{kind}, path, std::to_string(changed_ns)};
}

void append_to_journal(const Context& context, const Strings& entries) {
    context.input_journal.add(ipc::Topic::inputs, entries);
}

}  // namespace

bool has_journal(const Context& context) { return !context.input_journal.file.empty(); }

void journal_inputs(const std::vector<Dependency>& dependencies, InputSnapshot& snapshot) {
    const Context& context = snapshot.context();
    if (!has_journal(context)) {
        return;
    }
    Strings entries;
    for (const Dependency& dependency : dependencies) {
        const std::string& path = dependency.subject;
        if (dependency.kind == DependencyKind::content) {
            extend(entries,
                   journal_entry('r', context.resolve(path), snapshot.status(path).changed_ns));
        } else if (dependency.kind == DependencyKind::type && dependency.value.empty()) {
            extend(entries, journal_entry('m', context.resolve(path), 0));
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
        // A release refuses an object that is `u`ntraced. A query, such as meson's, makes none.
        const Context& context = command.context();
        if (command.has_own_cache || os::status(context.resolve(command.output())).size != 0) {
            append_to_journal(context, journal_entry('u', context.resolve(command.source()), 0));
        }
    }
    for (const std::size_t word : command.invocation.inputs) {
        all.push_back({DependencyKind::content, command.argv[word]});
    }
    journal_inputs(all, snapshot);
    // A release refuses what is only for the `n`ative processor.
    if (command.invocation.targets_host_processor) {
        const std::string subject = command.is_compile() ? command.source() : command.output();
        append_to_journal(command.context(),
                          journal_entry('n', command.context().resolve(subject), 0));
    }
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
