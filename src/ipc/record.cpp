#include "ipc/record.hpp"

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"
#include "store/encoding.hpp"

namespace pyext::ipc {
namespace {

constexpr std::string_view record_tag = "pyext record " PYEXT_VERSION "\n";
constexpr const char* record_name = "record";

/// Gives each field to `transfer`, which writes or reads it, so that the two cannot disagree.
template <typename SomeRecord, typename Transfer>
void each_field(SomeRecord& record, Transfer transfer) {
    const auto all = [&](auto&... fields) { (transfer(fields), ...); };
    auto& goal = record.goal;
    all(record.journal.file, record.settings, record.slots.file, record.slots.count);
    all(goal.kind, goal.words, goal.script_at, goal.config_settings, goal.output, goal.backend,
        goal.import_path, goal.checks_requirements);
    all(record.python, record.start_ns, record.archive, record.project, record.directory,
        record.copy_prefix, record.copy_folder, record.returns_outputs);
    all(record.may_repair, record.originals.file, record.repairs, record.hidden_modules,
        record.wants_inputs);
    all(record.answered, record.has_installer, record.packages_before, record.packages_after);
    all(record.user_flags);
    all(record.losses, record.accepts_losses, record.installed, record.launchers);
    if (record.installed) {
        all(*record.installed);
    }
    if (auto& launchers = record.launchers) {
        all(launchers->steps.file, launchers->force, launchers->package_folder,
            launchers->build_folder, launchers->environment_folders);
    }
}

struct FieldWriter {
    store::Encoder* out;

    void operator()(const std::string& value) const { out->text(value); }
    void operator()(const Strings& values) const { out->texts(values); }
    void operator()(const os::Environment& values) const {
        out->texts(os::environment_entries(values));
    }
    template <typename Value>
    void operator()(const std::optional<Value>& value) const {
        out->number(value ? 1 : 0);
    }
    template <typename Number>
    void operator()(const Number& value) const {
        out->number(static_cast<std::uint64_t>(value));
    }
};

struct FieldReader {
    store::Decoder* in;

    void operator()(std::string& value) const { value = in->text(); }
    void operator()(Strings& values) const { values = in->texts(); }
    void operator()(os::Environment& values) const {
        for (const std::string& entry : in->texts()) {
            const auto [name, value, found] = text::partition(entry, "=");
            values.emplace(name, value);
        }
    }
    void operator()(Goal::Kind& kind) const {
        kind = static_cast<Goal::Kind>(in->number_up_to(static_cast<unsigned>(Goal::Kind::last)));
    }
    template <typename Value>
    void operator()(std::optional<Value>& value) const {
        value = in->number() != 0 ? std::optional(Value{}) : std::nullopt;
    }
    template <typename Number>
    void operator()(Number& value) const {
        value = static_cast<Number>(in->number());
    }
};

}  // namespace

std::optional<Record> Record::in(const std::string& folder) {
    const std::string bytes =
        path::is_absolute(folder) ? os::read_regular_file(path::join(folder, record_name)) : "";
    store::Decoder decoder(record_tag, bytes);
    Record record{.folder = folder};
    each_field(record, FieldReader{&decoder});
    return decoder.is_sound() ? std::optional(std::move(record)) : std::nullopt;
}

Record Record::for_folder(const std::string& folder) {
    return {.folder = folder, .journal = {path::join(folder, "journal")}};
}

void Record::publish() const {
    store::Encoder encoder(record_tag);
    each_field(*this, FieldWriter{&encoder});
    os::publish_file(path::join(folder, record_name), std::move(encoder).seal(), 0600);
}

}  // namespace pyext::ipc
