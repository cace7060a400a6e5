#include "store/remote/relay.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <list>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/temporary.hpp"
#include "os/url.hpp"
#include "store/remote/format.hpp"

namespace pyext::store {
namespace {

constexpr std::string_view relay_tag = "pyext relay 2\n";

/// Binds or connects.
os::Descriptor socket_named(std::string_view name, decltype(::connect)* attach) {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
    os::Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw Error::system("cannot use the socket", std::string(name));
    }
    return socket;
}

bool leads_to_same_user(const os::Descriptor& socket) {
    ucred peer{};
    socklen_t size = sizeof peer;
    return ::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == ::geteuid();
}

/// A connection carries one list of texts each way.
void send_texts(const os::Descriptor& socket, const Strings& texts) {
    Encoder encoder(relay_tag);
    encoder.texts(texts);
    const std::string message = std::move(encoder).seal();
    for (std::string_view rest = message; !rest.empty();) {
        const ssize_t count =
            TEMP_FAILURE_RETRY(::send(socket.get(), rest.data(), rest.size(), MSG_NOSIGNAL));
        rest.remove_prefix(count < 0 ? rest.size() : static_cast<std::size_t>(count));
    }
    // Closing would not do: a fork may hold the descriptor too.
    ::shutdown(socket.get(), SHUT_WR);
}

Strings receive_texts(const os::Descriptor& socket) {
    const std::string message = socket.read_all();
    return Decoder(relay_tag, message).texts();
}

Strings answer_call(RemoteStore& store, const Strings& call) {
    const std::string& name = call.at(0);
    if (name == "look up") {
        const SharedVariants found = store.look_up(call.at(1));
        Strings answer = {found.has_unsigned ? "1" : "", found.has_damaged ? "1" : ""};
        for (const SharedEntry& entry : found.entries) {
            answer.push_back(encode_body(call[1], entry));
        }
        return answer;
    }
    if (name == "download") {
        return {store.download(call.at(1))};
    }
    if (name == "notes") {
        return {store.notes()};
    }
    if (name == "close") {
        return {store.close(call.at(1))};
    }
    if (name == "expect") {
        store.expect({.key = call.at(1)});
    } else if (name == "upload") {
        Upload upload{.key = call.at(1),
                      .name = call.at(2),
                      .record = call.at(3),
                      .is_new = !call.at(4).empty()};
        for (std::size_t index = 5; index + 1 < call.size(); index += 2) {
            upload.files.push_back(call[index]);
            upload.digests.push_back(call[index + 1]);
        }
        store.upload(std::move(upload));
    } else if (name == "hit" && call.size() >= 2) {
        store.note_hit(call[1], {call.begin() + 2, call.end()});
    }
    return {store.trust(), store.is_written() ? "1" : ""};
}

/// Counts Ctrl-C, which reaches the relay with the rest of its process group.
std::atomic<unsigned> relay_interrupts = 0;

class Builds {
public:
    Builds(const settings::Settings& settings, const os::Environment& variables)
        : settings_(settings), variables_(variables) {}

    /// The last text of a call names the build.
    Strings answer(Strings call) {
        const std::string name = call.at(call.size() - 1);
        call.pop_back();
        if (call.at(0) == "open") {
            return open(name, call);
        }
        std::unique_lock lock(lock_);
        const Build build = builds_.at(name);
        if (call[0] == "close") {
            builds_.erase(name);
        }
        lock.unlock();
        return answer_call(*build.remote, call);
    }

private:
    struct Build {
        std::shared_ptr<Store> local;
        std::shared_ptr<RemoteStore> remote;
    };

    /// Gives a sign of life, and the warning if there is one.
    Strings open(const std::string& name, const Strings& call) try {
        settings::Settings settings = settings_;
        settings.no_cache = false;
        settings.cache_dir = call.at(3);
        settings.remote_cache_write = !call.at(4).empty();
        if (!call.at(5).empty()) {
            settings.remote_cache_public_key = call[5];
        }
        Build build{.local = open_cache(settings), .remote = nullptr};
        if (!build.local) {
            return {};
        }
        build.remote = RemoteStore::open(
            settings, variables_, *build.local, {call[1], call[2]},
            [before = relay_interrupts.load()] { return relay_interrupts != before; });
        const std::scoped_lock lock(lock_);
        builds_[name] = std::move(build);
        return {"1"};
    } catch (const Error& error) {
        return {"1", error.message()};
    }

    settings::Settings settings_;
    os::Environment variables_;
    std::mutex lock_;
    std::map<std::string, Build> builds_;
};

}  // namespace

os::Descriptor listen_as_relay(const std::string& name) {
    os::Descriptor listener = socket_named(name, ::bind);
    ::listen(listener.get(), SOMAXCONN);
    return listener;
}

void serve_as_relay(const os::Descriptor& listener, const settings::Settings& settings,
                    const os::Environment& variables, const std::function<bool()>& is_wanted) {
    constexpr int tick_ms = 50;
    static_cast<void>(std::signal(SIGINT, [](int /*signal*/) { ++relay_interrupts; }));
    Builds builds(settings, variables);
    std::list<std::future<void>> calls;
    while (is_wanted()) {
        if (pollfd waiting{listener.get(), POLLIN, 0}; ::poll(&waiting, 1, tick_ms) <= 0) {
            continue;
        }
        os::Descriptor caller(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC));
        calls.remove_if([](const std::future<void>& call) {
            return call.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        if (!leads_to_same_user(caller)) {
            continue;
        }
        calls.push_back(std::async(std::launch::async, [&builds, accepted = std::move(caller)] {
            Strings answer;
            try {
                answer = builds.answer(receive_texts(accepted));
            } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it has ended.
            }
            send_texts(accepted, answer);
        }));
    }
    // Whatever is left belongs to builds that were killed, and must not be uploaded.
    ::_exit(0);
}

std::shared_ptr<RelayedStore> RelayedStore::open(const settings::Settings& settings,
                                                 const RemoteStore::Identity& identity) {
    auto store = std::make_shared<RelayedStore>(Url(settings.remote_cache.value_or("")).authority +
                                                "/" + os::random_name());
    const Strings answer = store->call(
        {"open", identity.project, identity.configuration, settings.cache_directory().value_or(""),
         settings.remote_cache_write ? "1" : "", settings.remote_cache_public_key.value_or("")});
    if (answer[0].empty() || !answer[1].empty()) {
        throw Error(ErrorKind::platform,
                    answer[0].empty() ? "the pyext that had the shared cache's credentials has "
                                        "ended; the build went on without that cache"
                                      : answer[1]);
    }
    return store;
}

SharedVariants RelayedStore::look_up(const std::string& key) {
    const Strings answer = call({"look up", key});
    SharedVariants found{.has_unsigned = !answer[0].empty(), .has_damaged = !answer[1].empty()};
    for (std::size_t index = 2; index < answer.size(); ++index) {
        found.entries.push_back(decode_body(key, answer[index]).value_or(SharedEntry()));
    }
    return found;
}

std::string RelayedStore::download(const std::string& object) {
    return std::move(call({"download", object})[0]);
}

void RelayedStore::upload(Upload upload) {
    Strings texts = {"upload", upload.key, upload.name, upload.record, upload.is_new ? "1" : ""};
    for (std::size_t index = 0; index < upload.files.size(); ++index) {
        extend(texts, {path::absolute(upload.files[index]), upload.digests[index]});
    }
    call(texts);
}

void RelayedStore::note_hit(const std::string& key, const Strings& objects) {
    Strings texts = {"hit", key};
    extend(texts, objects);
    call(texts);
}

const Strings& RelayedStore::description() {
    std::call_once(is_described_, [&] { description_ = call({"describe"}); });
    return description_;
}

Strings RelayedStore::call(Strings texts) const {
    Strings answer;
    texts.push_back(address_);
    try {
        const os::Descriptor socket =
            socket_named(text::partition(address_, "/").before, ::connect);
        if (leads_to_same_user(socket)) {
            send_texts(socket, texts);
            answer = receive_texts(socket);
        }
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): that is a miss.
    }
    answer.resize(std::max<std::size_t>(answer.size(), 2));
    return answer;
}

}  // namespace pyext::store
