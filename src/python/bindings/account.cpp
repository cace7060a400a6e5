#include "python/bindings/account.hpp"

#include "exec/nested/outer_run.hpp"
#include "project/pyproject/build_system.hpp"
#include "python/binding.hpp"
#include "python/current_build.hpp"

namespace pyext::python {
namespace {

using exec::AccountEntry;

AccountEntry& pending_entry() {
    static AccountEntry& entry = *new AccountEntry;  // Exit handlers add to it.
    return entry;
}

void add_to_account(const std::string& folder, const Text<>& package, bool has_built,
                    bool has_failed, double seconds) {
    AccountEntry entry = std::exchange(pending_entry(), {});
    entry.folder = folder;
    entry.package = package.value.empty() ? entry.package : package.value;
    entry.package = entry.package.empty() ? project::declared_name() : entry.package;
    entry.outcome = has_built ? AccountEntry::Outcome::built : AccountEntry::Outcome::inspected;
    entry.outcome = has_failed ? AccountEntry::Outcome::failed : entry.outcome;
    entry.seconds = seconds;
    if (const auto run = exec::OuterRun::find(variables_at_activation())) {
        run->add_to_account(entry);
    }
}

}  // namespace

void count_for_account(const std::vector<exec::Step>& steps) {
    AccountEntry& entry = pending_entry();
    for (const exec::Step& step : steps) {
        if (!step.has_failed && (step.kind == "compile" || step.kind == "translate")) {
            std::uint64_t& made = step.kind == "compile" ? entry.compiled : entry.translated;
            ++(step.is_reused ? entry.reused : made);
        }
    }
}

void note_for_account(const std::string& note) { pending_entry().notes.push_back(note); }

void adopt_account(std::string_view account) {
    constexpr std::size_t longest_text = 500;
    constexpr std::size_t most_notes = 20;
    AccountEntry& entry = pending_entry();
    for (const AccountEntry& inner : exec::decode_account(account)) {
        entry.package = inner.package.substr(0, longest_text);
        entry.translated += inner.translated;
        entry.compiled += inner.compiled;
        entry.reused += inner.reused;
        for (const std::string& note : inner.notes) {
            if (entry.notes.size() < most_notes) {
                entry.notes.push_back(note.substr(0, longest_text));
            }
        }
    }
}

PYEXT_BINDINGS(account, module) {
    module.def("add", &add_to_account);
    module.def("note", [](const Text<>& note) { note_for_account(note.value); });
}

}  // namespace pyext::python
