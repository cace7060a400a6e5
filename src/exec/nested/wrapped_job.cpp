#include "exec/nested/wrapped_job.hpp"

#include <utility>

#include "exec/nested/launcher.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view inner_command_tag = "pyext inner command 1\n";

/// nvcc, for one, ends with a compile to the same object, but of a source that it has generated.
std::string work_of(const ParsedCommand& command) {
    const auto real = [&](const std::string& file) {
        return path::real(command.context().resolve(file));
    };
    return real(command.output()) + '\0' + (command.is_compile() ? real(command.source()) : "");
}

}  // namespace

std::string WrappedJob::read(const char* name) const {
    return os::read_regular_file(path::join(folder_, name));
}

Strings WrappedJob::announce(const ParsedCommand& wrapper, ipc::Record build,
                             std::size_t lent_slots) const {
    Strings launcher = launcher_command(wrapper.context().package_folder);
    if (launcher.empty() || !build.launchers) {
        return {};
    }
    // The build's own folder has what must outlast this job.
    os::write_file(path::join(folder_, "shared"), std::exchange(build.folder, folder_));
    build.launchers->steps = ipc::Record::for_folder(folder_).journal;
    build.slots = {path::join(folder_, "slots"),
                   lent_slots == 0 ? 0 : static_cast<unsigned>(lent_slots) + 1};
    build.settings.erase("PYEXT_LAUNCHER");
    build.publish();
    os::write_file(path::join(folder_, "work"), work_of(wrapper));
    extend(launcher, {"--wrapped", "--", folder_});
    return launcher;
}

std::optional<Strings> WrappedJob::inner_command() const {
    const std::string bytes = read("command");
    store::Decoder decoder(inner_command_tag, bytes);
    Strings argv = decoder.texts();
    return decoder.is_sound() ? std::optional(std::move(argv)) : std::nullopt;
}

std::optional<Step> WrappedJob::inner_step() const {
    std::vector<Step> steps = steps_in(ipc::Record::for_folder(folder_).journal);
    return steps.empty() ? std::nullopt : std::optional(std::move(steps.back()));
}

std::optional<ipc::Record> WrappedJob::build() const {
    auto record = ipc::Record::in(folder_);
    if (record) {
        record->folder = read("shared");
    }
    return record;
}

bool WrappedJob::accept(const ParsedCommand& inner) const {
    if (inner.refusal || inner.has_own_cache || inner.is_remote || work_of(inner) != read("work")) {
        return false;
    }
    store::Encoder encoder(inner_command_tag);
    encoder.texts(inner.action.argv);
    os::publish_file(path::join(folder_, "command"), std::move(encoder).seal());
    return true;
}

}  // namespace pyext::exec
