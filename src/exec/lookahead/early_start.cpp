#include "exec/lookahead/early_start.hpp"

#include "exec/cache/input_snapshot.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view compiles_tag = "pyext compiles 1\n";

}  // namespace

std::vector<Strings> EarlyStart::begin(const Strings& argv, const Context& context) {
    if (store_ == nullptr || !os::is_file(argv.front())) {
        return {};
    }
    const std::scoped_lock lock(lock_);
    directory_ = context.directory;
    Strings fields = {directory_, os::read_regular_file(argv.front())};
    for (const auto& [name, value] : context.environment) {
        if (!is_incidental_variable(name)) {
            fields.push_back(name + "=" + value);
        }
    }
    extend(fields, argv);
    key_ = store::digest_of_fields(fields);
    const std::string file = store_->get_file(store::RecordKind::compiles, key_).value_or("");
    earlier_record_ = os::read_regular_file(file);

    const std::int64_t last_run_ns = os::status(file).modified_ns;
    std::vector<Strings> edited;
    store::Decoder decoder(compiles_tag, earlier_record_);
    for (std::size_t left = decoder.count(); left > 0; --left) {
        Strings command = decoder.texts();
        if (os::status(decoder.text()).modified_ns > last_run_ns) {
            edited.push_back(std::move(command));
        }
    }
    return decoder.is_sound() ? edited : std::vector<Strings>{};
}

void EarlyStart::note(const std::vector<const ParsedCommand*>& commands) {
    const std::scoped_lock lock(lock_);
    for (const ParsedCommand* command : commands) {
        const Context& context = command->context();
        // Alone, a compile would be guessed without the header that it shares with others, and
        // without knowing that it is its extension's only source.
        if (command->is_compile() && !command->refusal && command->opening.empty() &&
            command->split != Split::at_link && context.directory == directory_ &&
            !context.options.force) {
            sources_[command->action.argv] = command->source();
        }
    }
}

void EarlyStart::save() {
    const std::scoped_lock lock(lock_);
    if (key_.empty() || sources_.empty()) {
        return;
    }
    store::Encoder encoder(compiles_tag);
    encoder.number(sources_.size());
    for (const auto& [command, source] : sources_) {
        encoder.texts(command);
        encoder.text(source);
    }
    if (const std::string record = std::move(encoder).seal(); record == earlier_record_) {
        store_->mark_used(store::RecordKind::compiles, key_);
    } else {
        store_->put(store::RecordKind::compiles, key_, record);
    }
}

}  // namespace pyext::exec
