#include "exec/cache/entries.hpp"

#include <unistd.h>

#include <algorithm>

#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/encoding.hpp"

namespace pyext::exec {
namespace {

constexpr std::string_view last_run_tag = "pyext last run 1\n";
/// A miss checks every entry of its key.
constexpr std::size_t most_entries_per_key = 32;

Strings newest_first(const std::string& folder) {
    std::vector<std::pair<std::int64_t, std::string>> dated;
    for (const os::DirectoryEntry& entry : os::list_directory(folder)) {
        if (is_digest(entry.name)) {
            const std::string path = path::join(folder, entry.name);
            dated.emplace_back(os::status(path).modified_ns, path);
        }
    }
    std::ranges::sort(dated, std::greater());
    Strings paths;
    for (auto& [time, path] : dated) {
        paths.push_back(std::move(path));
    }
    return paths;
}

/// ResultCache that rest on the same dependencies replace each other.
std::string entry_name(const Result& result, const PrefixMap& prefixes) {
    Strings fields;
    for (const Dependency& dependency : result.dependencies) {
        fields.push_back(prefixes.hide(dependency.subject));
        fields.push_back(prefixes.hide(dependency.value));
    }
    return digest_of_fields(fields);
}

}  // namespace

std::optional<Store> Store::cache(const Options& options) {
    if (options.cache_directory.empty()) {
        return std::nullopt;
    }
    return Store(StoreFiles(options.cache_directory, options.cache_size));
}

Lookup Store::find(const std::string& key, InputSnapshot& snapshot) const {
    const auto check = [&](std::optional<Result>& result) -> Why {
        if (!result) {
            return {Reason::damaged_entry};
        }
        if (Why broken = snapshot.first_broken(result->dependencies)) {
            return broken;
        }
        for (Output& output : result->outputs) {
            output.file = files_.path_of("outputs", output.digest);
            if (!os::is_file(output.file)) {
                return {Reason::not_in_cache};
            }
            StoreFiles::touch(output.file);
        }
        return {};
    };
    Why newest_why;
    for (const std::string& entry : newest_first(files_.path_of("entries", key))) {
        std::optional<Result> result = decode_entry(StoreFiles::read(entry), snapshot.prefixes());
        Why why = check(result);
        if (!why) {
            StoreFiles::touch(entry);
            return {.result = std::move(result)};
        }
        if (!newest_why) {
            newest_why = std::move(why);
        }
    }
    return {.why = newest_why};
}

bool Store::put(const std::string& key, Result& result, const PrefixMap& prefixes) const {
    for (const Output& output : result.outputs) {
        if (!files_.write(files_.path_of("outputs", output.digest), output)) {
            return false;
        }
    }
    const std::string folder = files_.path_of("entries", key);
    const Strings earlier = newest_first(folder);
    for (std::size_t index = most_entries_per_key - 1; index < earlier.size(); ++index) {
        ::unlink(earlier[index].c_str());
    }
    if (!files_.write(path::join(folder, entry_name(result, prefixes)),
                      encode_entry(result, prefixes))) {
        return false;
    }
    // A store that is too small for an output has dropped it already.
    const auto stored_copy = [this](const Output& output) {
        return files_.path_of("outputs", output.digest);
    };
    if (!std::ranges::all_of(result.outputs, os::is_file, stored_copy)) {
        return false;
    }
    for (Output& output : result.outputs) {
        output.file = stored_copy(output);
    }
    return true;
}

std::optional<LastRun> Store::last_run(const std::string& name) const {
    const std::string bytes = StoreFiles::read(files_.path_of("runs", name));
    Decoder decoder(last_run_tag, bytes);
    LastRun run{decoder.texts(), decoder.seconds(), decoder.number()};
    return decoder.is_sound() ? std::optional(std::move(run)) : std::nullopt;
}

void Store::remember(const std::string& name, const LastRun& run) const {
    Encoder encoder(last_run_tag);
    encoder.texts(run.key_lines);
    encoder.seconds(run.seconds);
    encoder.number(run.peak_memory);
    files_.write(files_.path_of("runs", name), std::move(encoder).seal());
}

}  // namespace pyext::exec
