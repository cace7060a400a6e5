#include "exec/nested/outer_build.hpp"

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/process.hpp"
#include "os/temporary.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view outer_build_tag = "pyext build 3\n";
constexpr const char* shared_folder_variable = "PYEXT_SHARED_FOLDER";

}  // namespace

std::optional<OuterBuild> OuterBuild::find(const os::Environment& environment) {
    const std::string folder = os::value_in(environment, shared_folder_variable);
    return decode(folder.empty() ? "" : os::read_regular_file(path::join(folder, "build")));
}

std::optional<OuterBuild> OuterBuild::decode(std::string_view bytes) {
    store::Decoder decoder(outer_build_tag, bytes);
    OuterBuild build{
        .folder = decoder.text(), .steps_file = decoder.text(), .slots_file = decoder.text()};
    for (const std::string& entry : decoder.texts()) {
        const auto [name, value, found] = text::partition(entry, "=");
        build.settings.emplace(name, value);
    }
    build.slots = static_cast<unsigned>(decoder.number());
    build.force = decoder.number() != 0;
    build.package_folder = decoder.text();
    build.build_folder = decoder.text();
    build.environment_folders = decoder.texts();
    build.copy_folder = decoder.text();
    return decoder.is_sound() ? std::optional(std::move(build)) : std::nullopt;
}

std::string OuterBuild::encode() const {
    store::Encoder encoder(outer_build_tag);
    encoder.text(folder);
    encoder.text(steps_file);
    encoder.text(slots_file);
    encoder.texts(os::environment_entries(settings));
    encoder.number(slots);
    encoder.number(force ? 1 : 0);
    encoder.text(package_folder);
    encoder.text(build_folder);
    encoder.texts(environment_folders);
    encoder.text(copy_folder);
    return std::move(encoder).seal();
}

os::Environment OuterBuild::publish() const {
    os::publish_file(path::join(folder, "build"), encode());
    return {{shared_folder_variable, folder}};
}

Strings launcher_command(const Context& context) {
    // Beside the package of a build tree or a CMake install, or of an environment.
    for (const std::string& candidate :
         {os::own_executable(), path::join(context.package_folder, "../../bin/pyext"),
          path::join(context.package_folder, "../../../../bin/pyext")}) {
        if (path::basename(candidate) == "pyext" && os::is_executable_file(candidate)) {
            return {path::real(candidate), "launch"};
        }
    }
    return {};
}

}  // namespace pyext::exec
