#include "store/remote/remote_store.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/threads.hpp"
#include "os/url.hpp"
#include "store/remote/uploader.hpp"

namespace pyext::store {
namespace {

/// The uploads that go out together are all in memory.
constexpr std::size_t most_uploads_at_once = 64;
constexpr std::uint64_t most_upload_bytes = std::uint64_t{64} << 20U;

std::vector<Upload> take_uploads(std::deque<Upload>& queue) {
    std::vector<Upload> taken;
    std::uint64_t size = 0;
    while (!queue.empty() && taken.size() < most_uploads_at_once && size < most_upload_bytes) {
        for (const std::string& file : taken.emplace_back(std::move(queue.front())).files) {
            size += os::status(file).size;
        }
        queue.pop_front();
    }
    return taken;
}

}  // namespace

RemoteStore::RemoteStore(std::unique_ptr<Client> client, Signatures signatures, bool is_written,
                         Store& local, Identity identity)
    : client_(std::move(client)),
      signatures_(std::move(signatures)),
      is_written_(is_written),
      local_(&local),
      identity_(std::move(identity)),
      worker_(os::start_thread([this] { work(); })) {}

RemoteStore::~RemoteStore() { close({}); }

std::shared_ptr<RemoteStore> RemoteStore::open(const settings::Settings& settings,
                                               const os::Environment& variables, Store& local,
                                               Identity identity,
                                               std::function<bool()> is_interrupted) {
    const std::string location = settings.remote_cache.value_or("");
    const std::string shown = text::quoted(Url(location).redacted());
    const bool is_written = settings.remote_cache_write;
    try {
        Signatures signatures(Keys::read(settings));
        auto transport = location.starts_with('/')
                             ? folder_transport(location, is_written)
                             : http_transport(Endpoint::of(location, variables));
        return std::make_shared<RemoteStore>(
            std::make_unique<Client>(std::move(transport), shown, std::move(is_interrupted)),
            std::move(signatures), is_written, local, std::move(identity));
    } catch (const std::exception& error) {
        throw Error(
            ErrorKind::platform,
            fmt::format("the shared cache at {} cannot be used ({}); the build went on without it",
                        shown, text::partition(error.what(), "\n").before));
    }
}

SharedVariants RemoteStore::read_index(const std::string& key, Client::Waiter waiter) {
    const Client::Ticket ticket = client_->get(index_name(key), largest_index);
    const Reply& reply = client_->await(ticket, waiter);
    if (reply.status != Reply::Status::done && reply.status != Reply::Status::rubbish) {
        return {};
    }
    const auto variants = decode_index(reply.bytes);
    SharedVariants found{.has_damaged = !variants};
    for (std::size_t index = 0; variants && index < variants->size(); ++index) {
        if (!signatures_.is_trusted((*variants)[index])) {
            found.has_unsigned = true;
        } else if (auto entry = decode_body(key, (*variants)[index].body)) {
            found.entries.push_back(std::move(*entry));
        } else {
            found.has_damaged = true;
        }
    }
    if (found.has_damaged) {
        client_->warn_of_rubbish();
    }
    return found;
}

SharedVariants RemoteStore::look_up(const std::string& key) {
    if (!local_->variants(RecordKind::entry, key).empty()) {
        // A header or the compiler has changed, which seldom concerns one source alone.
        const std::scoped_lock lock(lock_);
        is_local_stale_ = true;
        for (const Manifest::Item& item : std::exchange(deferred_, {})) {
            prefetch(item);
        }
    }
    return read_index(key, Client::Waiter::build);
}

std::string RemoteStore::download(const std::string& object) {
    const Client::Ticket ticket = client_->get(object, largest_output);
    const Reply& reply = client_->await(ticket, Client::Waiter::build);
    client_->forget(object);
    if (reply.bytes.starts_with(object_tag) && sha256_hex(reply.bytes) == object) {
        return reply.bytes.substr(object_tag.size());
    }
    if (reply.status == Reply::Status::done || reply.status == Reply::Status::rubbish) {
        client_->warn_of_rubbish();
    }
    return {};
}

void RemoteStore::upload(Upload upload) {
    const std::scoped_lock lock(lock_);
    if (is_written_) {
        uploads_.push_back(std::move(upload));
        changed_.notify_all();
    }
}

void RemoteStore::note_hit(const std::string& key, const Strings& objects) {
    client_->forget(index_name(key));
    const std::scoped_lock lock(lock_);
    if (Strings& known = used_[key]; !objects.empty()) {
        known = objects;
    }
}

void RemoteStore::prefetch(const Manifest::Item& item) {
    client_->prefetch(index_name(item.key), largest_index);
    for (const std::string& object : item.objects) {
        client_->prefetch(object, largest_output);
    }
}

void RemoteStore::expect(const Manifest::Item& item) {
    const bool has_variants = !local_->variants(RecordKind::entry, item.key).empty();
    const std::scoped_lock lock(lock_);
    if (has_variants && !is_local_stale_) {
        deferred_.push_back(item);
    } else if (!used_.contains(item.key)) {
        prefetch(item);
    }
}

void RemoteStore::read_manifest() {
    for (const SharedEntry& entry :
         read_index(identity_.project, Client::Waiter::background).entries) {
        if (entry.name == identity_.configuration) {
            earlier_manifest_ = unpack(entry.record, largest_record).value_or("");
            break;
        }
    }
    for (const Manifest::Item& item :
         decode_manifest(earlier_manifest_).value_or(Manifest()).items) {
        expect(item);
    }
}

std::string RemoteStore::notes() {
    const auto entries = read_index(identity_.project, Client::Waiter::build).entries;
    if (entries.empty()) {
        return {};
    }
    const auto own = std::ranges::find(entries, identity_.configuration, &SharedEntry::name);
    const auto bytes =
        unpack((own == entries.end() ? entries.front() : *own).record, largest_record);
    return decode_manifest(bytes.value_or("")).value_or(Manifest()).notes;
}

void RemoteStore::work() try {
    read_manifest();
    std::unique_lock lock(lock_);
    while (true) {
        changed_.wait(lock, [this] { return is_closing_ || !uploads_.empty(); });
        if (uploads_.empty() || !client_->takes_uploads()) {
            return;
        }
        const std::vector<Upload> uploads = take_uploads(uploads_);
        lock.unlock();
        const auto stored = upload_all(uploads, *client_, signatures_);
        lock.lock();
        for (const auto& [key, objects] : stored) {
            used_[key] = objects;
        }
    }
} catch (const std::bad_alloc&) {  // NOLINT(bugprone-empty-catch): the rest stays on this machine.
}

std::string RemoteStore::close(std::string notes) {
    {
        const std::scoped_lock lock(lock_);
        if (std::exchange(is_closing_, true)) {
            return {};
        }
        changed_.notify_all();
    }
    client_->begin_closing();
    worker_.join();
    Manifest manifest{.notes = std::move(notes)};
    {
        const std::scoped_lock lock(lock_);
        for (Manifest::Item& item : decode_manifest(earlier_manifest_).value_or(Manifest()).items) {
            if (const auto used = used_.find(item.key);
                used != used_.end() && used->second.empty()) {
                used->second = std::move(item.objects);
            }
        }
        for (const auto& [key, objects] : used_) {
            manifest.items.push_back({key, objects});
        }
    }
    if (std::string record = encode_manifest(manifest);
        is_written_ && !manifest.items.empty() && record != earlier_manifest_) {
        const Upload upload{.key = identity_.project,
                            .name = identity_.configuration,
                            .record = std::move(record),
                            .is_new = true};
        static_cast<void>(upload_all({upload}, *client_, signatures_));
    }
    return client_->warning();
}

}  // namespace pyext::store
