#include "driver/front_end_state.hpp"

#include <unistd.h>

#include "driver/environments.hpp"
#include "driver/run/run.hpp"
#include "os/clock.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::driver {
namespace {

constexpr std::string_view state_tag = "pyext front end state 2 " PYEXT_VERSION "\n";

/// Empty if there is no place that only this user can write.
std::string state_file(const BuildRequest& request) {
    std::string folder = front_end_folder(request);
    if (folder.empty()) {
        folder = outer_run().value_or(ipc::Record{}).folder;
    }
    const Strings key = {request.source, request.python.version, std::to_string(::getppid())};
    return folder.empty() || !request.is_for_front_end
               ? ""
               : path::join(folder, "pyext-state-" + store::digest_of_fields(key));
}

}  // namespace

FrontEndState FrontEndState::read(const BuildRequest& request) {
    const std::string bytes = os::read_regular_file(state_file(request));
    store::Decoder decoder(state_tag, bytes);
    const auto written_ns = static_cast<std::int64_t>(decoder.number());
    FrontEndState state{.plan = {.repairs = repair::from_fields(decoder.texts()),
                                 .precautions = decoder.texts(),
                                 .answered = decoder.texts()}};
    if (decoder.number() != 0) {
        Changes& changes = state.changes.emplace();
        for (std::string& name : decoder.texts()) {
            changes.added.insert(std::move(name));
        }
        for (std::size_t count = decoder.count(); count > 0; --count) {
            Original& original = changes.originals[decoder.text()];
            original = {static_cast<Original::Kind>(decoder.number()),
                        static_cast<unsigned>(decoder.number()),
                        static_cast<std::int64_t>(decoder.number()), decoder.text()};
        }
    }
    if (state.changes && has_changed_since(request.source, written_ns)) {
        state.changes.reset();
        state.plan.repairs.clear();
    }
    return decoder.is_sound() ? state : FrontEndState{};
}

void FrontEndState::write(const BuildRequest& request) const {
    const bool is_empty = plan.repairs.empty() && plan.answered.empty() && !changes;
    const std::string file = is_empty ? "" : state_file(request);
    if (file.empty()) {
        return;
    }
    store::Encoder encoder(state_tag);
    encoder.number(static_cast<std::uint64_t>(os::exact_clock_ns()));
    encoder.texts(repair::as_fields(plan.repairs));
    encoder.texts(plan.precautions);
    encoder.texts(plan.answered);
    encoder.number(changes ? 1 : 0);
    if (changes) {
        encoder.texts({changes->added.begin(), changes->added.end()});
        encoder.number(changes->originals.size());
        for (const auto& [name, original] : changes->originals) {
            encoder.text(name);
            encoder.number(static_cast<std::uint64_t>(original.kind));
            encoder.number(original.mode);
            encoder.number(static_cast<std::uint64_t>(original.modified_ns));
            encoder.text(original.content);
        }
    }
    os::publish_file(file, std::move(encoder).seal(), 0600);
}

}  // namespace pyext::driver
