#include "port/packages/context.hpp"

#include "audit/targets/conditions.hpp"
#include "driver/environments.hpp"
#include "os/log.hpp"
#include "os/machine.hpp"
#include "store/digest.hpp"

namespace pyext::port {
namespace {

settings::Settings confined_and_isolated(settings::Settings settings) {
    if (!settings.sandbox) {
        settings.sandbox = true;
    }
    settings.isolated = true;
    return settings;
}

std::optional<std::string> build_conditions(const Context& context) {
    const auto machine = audit::audit_conditions(context.python, context.settings);
    return machine ? std::optional(*machine + context.installer.settings().digest()) : std::nullopt;
}

std::optional<std::string> memo_key(const Context& context, const Input& input) {
    Strings lines;
    for (const Listed& each : input.packages) {
        lines.push_back(each.name + (each.kind == Listed::Kind::pin ? "==" : "") + each.versions);
    }
    lines.push_back(context.installer.settings().digest(lines));
    lines.push_back(context.conditions.value_or(""));
    for (const auto& [option, value] : context.release_options) {
        extend(lines, {option, value});
    }
    return context.conditions ? std::optional(store::digest_of_fields(lines)) : std::nullopt;
}

}  // namespace

Context::Context(interpreters::TargetPython target, settings::Settings given, const Input& input)
    : python(std::move(target)),
      settings(confined_and_isolated(std::move(given))),
      installer(driver::installer_for(python, settings)),
      release_options(input.packages.front().target.release_options),
      conditions(build_conditions(*this)),
      kept(settings),
      memo(settings, memo_key(*this, input)) {}

unsigned Context::jobs() const { return settings.jobs.value_or(os::usable_cores()); }

std::string Context::make_venv(const std::string& folder) const {
    if (os::capture_output({{python.executable, "-I", "-m", "venv", "--without-pip", folder}})
            .status != 0) {
        throw Error(ErrorKind::exec, "cannot make a venv of " + text::quoted(python.executable));
    }
    return folder + "/bin/python";
}

void show_progress(const std::string& activity) {
    if (log::is_terminal()) {
        log::set_status(text::printable(activity));
    } else {
        log::info("pyext: " + text::printable(activity));
    }
}

}  // namespace pyext::port
