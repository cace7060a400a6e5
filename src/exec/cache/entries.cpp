#include "exec/cache/entries.hpp"

#include "os/path.hpp"
#include "store/digest.hpp"

namespace pyext::exec {
namespace {

using store::RecordKind;

/// Points the outputs at their stored copies, if all are there.
bool locate_outputs(store::Store& store, Result& result) {
    std::vector<store::Blob> located = result.outputs;
    for (store::Blob& output : located) {
        auto file = store.get_file(RecordKind::output, output.digest);
        if (!file) {
            return false;
        }
        output.file = std::move(*file);
    }
    result.outputs = std::move(located);
    return true;
}

}  // namespace

std::string entry_name(const Result& result, const PrefixMap& prefixes) {
    Strings fields;
    for (const std::string& folder : result.python_folders) {
        fields.push_back(prefixes.hide(folder));
    }
    for (const Dependency& dependency : result.dependencies) {
        fields.push_back(prefixes.hide(dependency.subject));
        fields.push_back(prefixes.hide(dependency.value));
    }
    return store::digest_of_fields(fields);
}

Lookup find_entry(store::Store& store, const std::string& key, InputSnapshot& snapshot,
                  const ResultCheck& check) {
    Why newest_why;
    for (const std::string& entry : store.variants(RecordKind::entry, key)) {
        auto result = decode_entry(key, store.get(RecordKind::entry, entry), snapshot.prefixes());
        Why why{Reason::damaged_entry};
        if (result) {
            why = check ? check(*result) : snapshot.first_broken(result->dependencies);
        }
        if (!why && locate_outputs(store, *result)) {
            for (const store::Blob& output : result->outputs) {
                store.mark_used(RecordKind::output, output.digest);
            }
            store.mark_used(RecordKind::entry, entry);
            return {.result = std::move(result)};
        }
        if (!newest_why) {
            newest_why = why ? std::move(why) : Why{Reason::not_in_cache};
        }
    }
    return {.why = newest_why};
}

bool put_entry(store::Store& store, const std::string& key, Result& result,
               const PrefixMap& prefixes) {
    for (const store::Blob& output : result.outputs) {
        if (!store.put_file(RecordKind::output, output)) {
            return false;
        }
    }
    // A store that is too small for an output has dropped it already.
    return store.put(RecordKind::entry, path::join(key, entry_name(result, prefixes)),
                     encode_entry(key, result, prefixes)) &&
           locate_outputs(store, result);
}

}  // namespace pyext::exec
