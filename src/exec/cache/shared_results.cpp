#include "exec/cache/shared_results.hpp"

#include "exec/cache/vetting.hpp"
#include "os/error.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/remote/format.hpp"

namespace pyext::exec {

Lookup SharedResults::find(const std::string& key, InputSnapshot& snapshot,
                           const ResultCheck& check, const std::function<std::string()>& folder) {
    const store::SharedVariants variants = store_->look_up(key);
    Why newest_why;
    for (const store::SharedEntry& entry : variants.entries) {
        Why why{Reason::shared_damaged};
        try {
            if (auto result = vet_entry(key, entry, snapshot)) {
                const Why misfit = check(*result);
                why = misfit ? Why{Reason::shared_mismatch, misfit.describe()}
                             : fetch_outputs(*result, entry, folder());
                if (!why) {
                    result->origin = store_->trust();
                    store_->note_hit(key, entry.objects());
                    return {.result = std::move(result)};
                }
            }
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): it may name any path at all.
        } catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): or any size.
        }
        newest_why = newest_why ? newest_why : why;
    }
    if (!newest_why && (variants.has_unsigned || variants.has_damaged)) {
        newest_why = {variants.has_unsigned ? Reason::shared_unsigned : Reason::shared_damaged};
    }
    return {.why = newest_why};
}

Why SharedResults::fetch_outputs(Result& result, const store::SharedEntry& entry,
                                 const std::string& folder) const {
    for (std::size_t index = 0; index < result.outputs.size(); ++index) {
        store::Packed packed = entry.outputs[index];
        if (!packed.object.empty()) {
            packed.bytes = store_->download(packed.object);
        }
        store::Blob& output = result.outputs[index];
        const auto plain = store::unpack(packed, store::largest_output);
        if (!plain || store::digest_of(*plain) != output.digest) {
            return {Reason::shared_damaged};
        }
        output.file = path::join(folder, std::to_string(index));
        os::write_file(output.file, *plain);
    }
    return {};
}

bool SharedResults::trusts(const Result& result) const {
    if (result.origin.empty()) {
        return true;
    }
    const std::string trust = store_->trust();
    return trust == result.origin || trust == store::trusts_anyone;
}

void SharedResults::offer(const std::string& key, const Result& result, Age age,
                          const PrefixMap& prefixes) {
    if (result.outputs.empty() || !store_->is_written()) {
        return;
    }
    store::Upload upload{
        .key = key, .name = entry_name(result, prefixes), .is_new = age == Age::just_made};
    if (const std::scoped_lock lock(lock_);
        !offered_.insert(key + upload.name).second && !upload.is_new) {
        return;
    }
    if (!result.origin.empty()) {
        store_->note_hit(key, {});
        return;
    }
    if (!are_plain_rules(result.dependency_rules)) {
        return;
    }
    Result portable = result;
    for (Dependency& dependency : portable.dependencies) {
        dependency.status = {};
    }
    upload.record = encode_entry(key, portable, prefixes);
    for (const store::Blob& output : result.outputs) {
        upload.files.push_back(output.file);
        upload.digests.push_back(output.digest);
    }
    store_->upload(std::move(upload));
}

}  // namespace pyext::exec
