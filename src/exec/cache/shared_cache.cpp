#include "exec/cache/shared_cache.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include "os/error.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "store/digest.hpp"
#include "store/remote/relay.hpp"

namespace pyext::exec {
namespace {

/// In a build's folder, the file with the address of its store.
constexpr std::string_view address_name = "shared-cache";
constexpr std::string_view key_notes_tag = "pyext keys 1\n";

store::RemoteStore::Identity identity_of(const Context& context) {
    Strings project = {"manifest"};
    for (const char* const name : {"setup.py", "setup.cfg", "pyproject.toml"}) {
        project.push_back(os::read_regular_file(path::join(context.build_folder, name)));
    }
    utsname system{};
    ::uname(&system);
    Strings configuration = {PYEXT_VERSION, system.machine, context.python_version,
                             os::read_regular_file("/etc/os-release"),
                             PrefixMap(context).hide(context.build_folder)};
    for (const char* const name : {"CC", "CXX", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"}) {
        configuration.push_back(context.variable(name));
    }
    return {store::digest_of_fields(project), store::digest_of_fields(configuration)};
}

}  // namespace

void SharedCache::open(const settings::Settings& settings, const Context& context) {
    const std::scoped_lock lock(lock_);
    if (!settings.remote_cache || std::exchange(is_open_, true)) {
        return;
    }
    try {
        remote_ = store::RelayedStore::open(settings, identity_of(context));
        results_ = std::make_shared<SharedResults>(remote_);
    } catch (const Error& error) {
        warning_ = error.message();
    }
}

void SharedCache::join(const std::string& folder) {
    const std::scoped_lock lock(lock_);
    if (std::string address = os::read_regular_file(path::join(folder, address_name));
        !address.empty()) {
        results_ = std::make_shared<SharedResults>(
            std::make_shared<store::RelayedStore>(std::move(address)));
    }
}

void SharedCache::serve(const std::string& folder) const {
    const std::string file = path::join(folder, address_name);
    if (const auto store = remote(); store && os::read_regular_file(file) != store->address()) {
        os::write_file(file, store->address());
    }
}

std::string SharedCache::close() {
    const std::scoped_lock lock(lock_);
    if (remote_) {
        store::Encoder encoder(key_notes_tag);
        encoder.number(keys_here_.size());
        for (const auto& [subject, lines] : std::exchange(keys_here_, {})) {
            encoder.text(subject);
            encoder.texts(lines);
        }
        warning_ = remote_->close(std::move(encoder).seal());
        remote_.reset();
        results_.reset();
    }
    is_open_ = is_open_ && !warning_.empty();
    return std::exchange(warning_, {});
}

std::shared_ptr<SharedResults> SharedCache::results() const {
    const std::scoped_lock lock(lock_);
    return results_;
}

std::shared_ptr<store::RelayedStore> SharedCache::remote() const {
    const std::scoped_lock lock(lock_);
    return remote_;
}

void SharedCache::expect(const std::string& key) {
    if (const auto store = remote()) {
        store->expect(key);
    }
}

void SharedCache::note_key(const std::string& subject, const Strings& lines) {
    const std::scoped_lock lock(lock_);
    if (remote_ && remote_->is_written()) {
        keys_here_[subject] = lines;
    }
}

std::optional<Strings> SharedCache::key_elsewhere(const std::string& subject) {
    std::unique_lock lock(lock_);
    if (const auto store = remote_; store && !keys_elsewhere_) {
        lock.unlock();
        const std::string notes = store->notes();
        store::Decoder decoder(key_notes_tag, notes);
        std::map<std::string, Strings> keys;
        for (std::size_t left = decoder.count(); left > 0; --left) {
            Strings& lines = keys[decoder.text()];
            lines = decoder.texts();
        }
        lock.lock();
        keys_elsewhere_ = std::move(keys);
    }
    return keys_elsewhere_ && keys_elsewhere_->contains(subject)
               ? std::optional(keys_elsewhere_->at(subject))
               : std::nullopt;
}

}  // namespace pyext::exec
