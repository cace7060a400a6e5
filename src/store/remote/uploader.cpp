#include "store/remote/uploader.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "store/digest.hpp"

namespace pyext::store {
namespace {

/// A smaller output saves a request by travelling with its entry.
constexpr std::size_t largest_inline_output = std::size_t{64} << 10U;

/// One key's index, on its way to the server.
struct IndexUpdate {
    Client::Ticket current{};
    std::optional<std::vector<SignedEntry>> variants{};
    std::vector<Client::Ticket> outputs{};
    bool has_changed = false;
};

/// Nothing if the local cache has dropped or damaged a file, or it is too large to share.
std::optional<SharedEntry> send_outputs(const Upload& upload, Client& client, IndexUpdate& update) {
    SharedEntry entry{.name = upload.name, .record = pack(upload.record)};
    for (std::size_t index = 0; index < upload.files.size(); ++index) {
        if (os::status(upload.files[index]).size > largest_output) {
            return std::nullopt;
        }
        const std::string plain = os::read_regular_file(upload.files[index]);
        if (digest_of(plain) != upload.digests.at(index)) {
            return std::nullopt;
        }
        Packed& output = entry.outputs.emplace_back(pack(plain));
        if (output.bytes.size() > largest_inline_output) {
            std::string object = std::string(object_tag) + std::exchange(output.bytes, {});
            output.object = sha256_hex(object);
            update.outputs.push_back(client.put(output.object, std::move(object)));
        }
    }
    return entry;
}

bool is_stored(Client& client, const Client::Ticket& ticket) {
    return client.await(ticket, Client::Waiter::background).status == Reply::Status::done;
}

}  // namespace

std::map<std::string, Strings> upload_all(const std::vector<Upload>& uploads, Client& client,
                                          const Signatures& signatures) {
    std::map<std::string, IndexUpdate> updates;
    for (const Upload& upload : uploads) {
        if (IndexUpdate& update = updates[upload.key]; !update.current) {
            update.current = client.get_current(index_name(upload.key), largest_index);
        }
    }
    std::map<std::string, Strings> stored;
    for (const Upload& upload : uploads) {
        IndexUpdate& update = updates[upload.key];
        const Reply& current = client.await(update.current, Client::Waiter::background);
        if (!client.takes_uploads()) {
            return {};
        }
        if (!update.variants) {
            update.variants = decode_index(current.bytes).value_or(std::vector<SignedEntry>());
        }
        std::optional<SharedEntry> earlier;
        std::erase_if(*update.variants, [&](const SignedEntry& variant) {
            auto entry = decode_body(upload.key, variant.body);
            if (!entry || entry->name != upload.name || variant.signer != signatures.signer()) {
                return !entry;
            }
            const bool serves = !upload.is_new && signatures.is_trusted(variant);
            earlier = serves ? std::move(entry) : earlier;
            return !serves;
        });
        if (earlier) {
            stored[upload.key] = earlier->objects();
        } else if (const auto entry = send_outputs(upload, client, update)) {
            update.variants->insert(update.variants->begin(),
                                    signatures.sign(encode_body(upload.key, *entry)));
            update.has_changed = true;
            stored[upload.key] = entry->objects();
        }
    }
    std::vector<Client::Ticket> indexes;
    for (const auto& [key, update] : updates) {
        if (update.has_changed &&
            std::ranges::all_of(update.outputs, std::bind_front(is_stored, std::ref(client)))) {
            if (std::string index = encode_index(*update.variants); index.size() <= largest_index) {
                indexes.push_back(client.put(index_name(key), std::move(index)));
            }
        }
    }
    const bool are_stored =
        std::ranges::all_of(indexes, std::bind_front(is_stored, std::ref(client)));
    return are_stored ? stored : std::map<std::string, Strings>();
}

}  // namespace pyext::store
