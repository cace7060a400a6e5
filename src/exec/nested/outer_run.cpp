#include "exec/nested/outer_run.hpp"

#include <fcntl.h>

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view outer_run_tag = "pyext run 1\n";
constexpr std::string_view account_tag = "pyext account 1\n";

}  // namespace

std::vector<AccountEntry> decode_account(std::string_view bytes) {
    std::vector<AccountEntry> entries;
    while (true) {
        const auto [length, rest, found] = text::partition(bytes, " ");
        const std::string_view record =
            rest.substr(0, static_cast<std::size_t>(text::to_integer(length).value_or(0)));
        store::Decoder decoder(account_tag, record);
        constexpr auto last = static_cast<std::uint64_t>(AccountEntry::Outcome::failed);
        AccountEntry entry{
            .folder = decoder.text(),
            .package = decoder.text(),
            .outcome = static_cast<AccountEntry::Outcome>(decoder.number_up_to(last)),
            .seconds = decoder.seconds(),
            .translated = decoder.number(),
            .compiled = decoder.number(),
            .reused = decoder.number(),
            .notes = decoder.texts()};
        if (!decoder.is_sound()) {
            return entries;
        }
        entries.push_back(std::move(entry));
        bytes = rest.substr(record.size());
    }
}

std::optional<OuterRun> OuterRun::find(const os::Environment& environment) {
    OuterRun run{.folder = os::value_in(environment, variable)};
    if (run.folder.empty()) {
        return std::nullopt;
    }
    const std::string bytes = os::read_regular_file(path::join(run.folder, "run"));
    store::Decoder decoder(outer_run_tag, bytes);
    for (const std::string& entry : decoder.texts()) {
        const auto [name, value, found] = text::partition(entry, "=");
        run.settings.emplace(name, value);
    }
    run.slots = static_cast<unsigned>(decoder.number());
    return decoder.is_sound() ? std::optional(std::move(run)) : std::nullopt;
}

void OuterRun::publish() const {
    store::Encoder encoder(outer_run_tag);
    encoder.texts(os::environment_entries(settings));
    encoder.number(slots);
    os::write_file(path::join(folder, "run"), std::move(encoder).seal(), 0600);
}

void OuterRun::add_to_account(const AccountEntry& entry) const {
    store::Encoder encoder(account_tag);
    encoder.text(entry.folder);
    encoder.text(entry.package);
    encoder.number(static_cast<std::uint64_t>(entry.outcome));
    encoder.seconds(entry.seconds);
    for (const std::uint64_t count : {entry.translated, entry.compiled, entry.reused}) {
        encoder.number(count);
    }
    encoder.texts(entry.notes);
    const std::string record = std::move(encoder).seal();
    const os::Descriptor file(::open(path::join(folder, account_name).c_str(),
                                     O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600));
    os::write_fully(file.get(), std::to_string(record.size()) + " " + record);
}

std::vector<AccountEntry> OuterRun::account() const {
    return decode_account(os::read_regular_file(path::join(folder, account_name)));
}

}  // namespace pyext::exec
