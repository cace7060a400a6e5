#include "exec/command/reason.hpp"

#include <algorithm>
#include <array>

#include "exec/command/prefix_map.hpp"
#include "os/text.hpp"

namespace pyext::exec {
namespace {

struct ReasonName {
    Reason reason;
    std::string_view name;
};

constexpr auto reason_names = std::to_array<ReasonName>({
    {Reason::none, ""},
    {Reason::cached, "cached"},
    {Reason::first_build, "first-build"},
    {Reason::command_changed, "command-changed"},
    {Reason::input_changed, "input-changed"},
    {Reason::input_appeared, "input-appeared"},
    {Reason::input_removed, "input-removed"},
    {Reason::program_changed, "program-changed"},
    {Reason::variable_changed, "variable-changed"},
    {Reason::folder_changed, "folder-changed"},
    {Reason::not_in_cache, "not-in-cache"},
    {Reason::damaged_entry, "damaged-entry"},
    {Reason::forced, "forced"},
    {Reason::cache_off, "cache-off"},
    {Reason::adopted, "adopted"},
    {Reason::not_predicted, "not-predicted"},
    {Reason::not_started, "not-started"},
    {Reason::different_command, "different-command"},
    {Reason::outdated, "outdated"},
    {Reason::guess_failed, "guess-failed"},
    {Reason::not_a_compile, "not-a-compile"},
    {Reason::unsupported, "unsupported"},
    {Reason::launcher, "launcher"},
    {Reason::untraced, "untraced"},
    {Reason::clock, "clock"},
    {Reason::network, "network"},
    {Reason::special_file, "special-file"},
    {Reason::changed_while_running, "changed-while-running"},
    {Reason::extra_output, "extra-output"},
    {Reason::names_its_output, "names-its-output"},
    {Reason::cache_unwritable, "cache-unwritable"},
    {Reason::wrapper, "wrapper"},
    {Reason::up_to_date, "up-to-date"},
    {Reason::python_changed, "python-changed"},
    {Reason::shared_hit, "shared-hit"},
    {Reason::shared_mismatch, "shared-mismatch"},
    {Reason::shared_unsigned, "shared-unsigned"},
    {Reason::shared_damaged, "shared-damaged"},
});
static_assert(reason_names.size() == static_cast<std::size_t>(last_reason) + 1);

}  // namespace

std::string_view name_of(Reason reason) {
    return std::ranges::find(reason_names, reason, &ReasonName::reason)->name;
}

std::string Why::describe() const {
    const std::string name(name_of(reason));
    return detail.empty() ? name : name + " (" + text::printable(without_tokens(detail)) + ")";
}

Why Why::parse(std::string_view description) {
    const auto [name, rest, has_detail] = text::partition(description, " (");
    const auto* const row = std::ranges::find(reason_names, name, &ReasonName::name);
    return {row == reason_names.end() ? Reason::none : row->reason,
            std::string(text::rpartition(rest, ")").before)};
}

}  // namespace pyext::exec
