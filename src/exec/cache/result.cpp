#include "exec/cache/result.hpp"

#include <algorithm>

#include "os/file_search.hpp"
#include "os/temporary.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::uint64_t most_python_folders = 64;

void encode_dependency(store::Encoder& encoder, const Dependency& dependency,
                       const PrefixMap& prefixes) {
    encoder.number(static_cast<std::uint64_t>(dependency.kind));
    encoder.text(prefixes.hide(dependency.subject));
    encoder.text(prefixes.hide(dependency.value));
    const os::FileStatus& status = dependency.status;
    encoder.number(status.type == os::FileType::regular ? 1 : 0);
    if (status.type == os::FileType::regular) {
        for (const std::uint64_t field :
             {std::uint64_t{status.mode}, status.size, status.device, status.inode,
              static_cast<std::uint64_t>(status.modified_ns),
              static_cast<std::uint64_t>(status.changed_ns)}) {
            encoder.number(field);
        }
    }
}

Dependency decode_dependency(store::Decoder& decoder, const PrefixMap& prefixes) {
    Dependency dependency{static_cast<DependencyKind>(decoder.number_up_to(
                              static_cast<std::uint64_t>(last_dependency_kind))),
                          prefixes.reveal(decoder.text()), prefixes.reveal(decoder.text())};
    if (decoder.number_up_to(1) == 1) {
        dependency.status = {.type = os::FileType::regular,
                             .mode = static_cast<unsigned>(decoder.number_up_to(07777)),
                             .size = decoder.number(),
                             .device = decoder.number(),
                             .inode = decoder.number(),
                             .modified_ns = static_cast<std::int64_t>(decoder.number()),
                             .changed_ns = static_cast<std::int64_t>(decoder.number())};
    }
    return dependency;
}

bool needs_escaping_for_make(const std::string& folder) {
    return folder.find_first_of(" \t\n#$:\\") != std::string::npos;
}

}  // namespace

std::set<std::string> Result::mentioned_in_outputs(const Strings& pieces) const {
    std::set<std::string> found;
    for (const store::Blob& output : outputs) {
        found.merge(os::mentioned_in_file(output.file, pieces));
    }
    return found;
}

void Result::pin_if_placed(InputSnapshot& snapshot) {
    Strings folders = snapshot.prefixes().folders();
    const bool are_rules_placed =
        !dependency_rules.empty() && std::ranges::any_of(folders, needs_escaping_for_make);
    for (const std::string& folder :
         {snapshot.context().directory, snapshot.context().logical_directory()}) {
        if (!text::is_among(folder, folders)) {
            folders.push_back(folder);
        }
    }
    if (are_rules_placed) {
        dependencies.push_back(snapshot.inspect(DependencyKind::place));
        return;
    }
    for (const std::string& folder : mentioned_in_outputs(folders)) {
        dependencies.push_back(snapshot.inspect(DependencyKind::place, folder));
    }
}

bool Result::publish(const ParsedCommand& command) const {
    if (outputs.size() != 1 || (!dependency_rules.empty() && command.dependency_file().empty())) {
        return false;
    }
    const store::Blob& output = outputs.front();
    const std::string place = command.context().resolve(command.output());
    // A module is always replaced: it may be in use, and its mode has to follow the umask.
    if ((output.is_executable || !output.refresh(place)) && !output.publish(place)) {
        return false;
    }
    if (!dependency_rules.empty()) {
        os::publish_file(command.context().resolve(command.dependency_file()), dependency_rules);
    }
    return true;
}

std::string encode_entry(const std::string& key, const Result& result, const PrefixMap& prefixes) {
    store::Encoder encoder(entry_tag);
    encoder.text(key);
    encoder.number(result.dependencies.size());
    for (const Dependency& dependency : result.dependencies) {
        encode_dependency(encoder, dependency, prefixes);
    }
    encoder.number(result.outputs.size());
    for (const store::Blob& output : result.outputs) {
        encoder.text(output.digest);
        encoder.number(output.is_executable ? 1 : 0);
    }
    for (const std::string* text :
         {&result.output_text, &result.error_text, &result.dependency_rules}) {
        encoder.text(prefixes.hide(*text));
    }
    encoder.number(result.python_folders.size());
    for (const std::string& folder : result.python_folders) {
        encoder.text(prefixes.hide(folder));
    }
    encoder.number(result.used_python_folders);
    encoder.text(result.origin);
    return std::move(encoder).seal();
}

std::optional<Result> decode_entry(const std::string& key, std::string_view bytes,
                                   const PrefixMap& prefixes) {
    store::Decoder decoder(entry_tag, bytes);
    if (decoder.text() != key) {
        return std::nullopt;
    }
    Result result;
    constexpr std::size_t most_reserved = 4096;
    const std::size_t count = decoder.count();
    result.dependencies.reserve(std::min(count, most_reserved));
    for (std::size_t left = count; left > 0; --left) {
        result.dependencies.push_back(decode_dependency(decoder, prefixes));
    }
    for (std::size_t left = decoder.count(); left > 0; --left) {
        result.outputs.push_back({decoder.text(), decoder.number_up_to(1) == 1});
    }
    for (std::string* text : {&result.output_text, &result.error_text, &result.dependency_rules}) {
        *text = prefixes.reveal(decoder.text());
    }
    for (std::uint64_t left = decoder.number_up_to(most_python_folders); left > 0; --left) {
        result.python_folders.push_back(prefixes.reveal(decoder.text()));
    }
    result.used_python_folders = decoder.number();
    result.origin = decoder.text();
    // A digest becomes a file name.
    if (!decoder.is_sound() ||
        !std::ranges::all_of(result.outputs, store::is_digest, &store::Blob::digest)) {
        return std::nullopt;
    }
    return result;
}

}  // namespace pyext::exec
