#include "store/remote/relay.hpp"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <future>
#include <list>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/threads.hpp"
#include "store/remote/format.hpp"

namespace pyext::store {
namespace {

constexpr std::string_view relay_name = "shared-cache";
constexpr std::string_view relay_tag = "pyext relay 1\n";

/// Binds or connects. The path goes through a descriptor, since an address holds only 107 bytes.
os::Descriptor socket_in(const std::string& folder, decltype(::connect)* attach) {
    const os::Descriptor place = os::Descriptor::open(folder, O_PATH | O_DIRECTORY);
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    path::join("/proc/self/fd", std::to_string(place.get()), relay_name)
        .copy(address.sun_path, sizeof address.sun_path - 1);
    os::Descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    if (attach(socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0) {
        throw Error::system("cannot use a socket in", folder);
    }
    return socket;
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

Strings answer_call(SharedStore& store, const Strings& call) {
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
    if (name == "upload") {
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

void answer_calls(const os::Descriptor& listener, SharedStore& store) try {
    std::list<std::future<void>> calls;
    while (true) {
        os::Descriptor caller(
            TEMP_FAILURE_RETRY(::accept4(listener.get(), nullptr, nullptr, SOCK_CLOEXEC)));
        if (!caller.is_open()) {
            break;
        }
        calls.remove_if([](const std::future<void>& call) {
            return call.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
        });
        calls.push_back(std::async(std::launch::async, [&store, accepted = std::move(caller)] {
            Strings answer;
            try {
                answer = answer_call(store, receive_texts(accepted));
            } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): it was killed.
            }
            send_texts(accepted, answer);
        }));
    }
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): callers go on alone.
}

class RelayedStore final : public SharedStore {
public:
    explicit RelayedStore(std::string folder) : folder_(std::move(folder)) {}

    SharedVariants look_up(const std::string& key) override {
        const Strings answer = call({"look up", key});
        SharedVariants found{.has_unsigned = !answer[0].empty(), .has_damaged = !answer[1].empty()};
        for (std::size_t index = 2; index < answer.size(); ++index) {
            found.entries.push_back(decode_body(key, answer[index]).value_or(SharedEntry()));
        }
        return found;
    }
    std::string download(const std::string& object) override {
        return std::move(call({"download", object})[0]);
    }
    void upload(Upload upload) override {
        Strings texts = {"upload", upload.key, upload.name, upload.record,
                         upload.is_new ? "1" : ""};
        for (std::size_t index = 0; index < upload.files.size(); ++index) {
            extend(texts, {upload.files[index], upload.digests[index]});
        }
        call(texts);
    }
    void note_hit(const std::string& key, const Strings& objects) override {
        Strings texts = {"hit", key};
        extend(texts, objects);
        call(texts);
    }
    std::string trust() override { return call({"describe"})[0]; }
    bool is_written() override { return !call({"describe"})[1].empty(); }

private:
    /// Gives at least two texts, which are empty if the build has ended.
    Strings call(const Strings& texts) const {  // NOLINT(modernize-use-nodiscard)
        Strings answer;
        try {
            const os::Descriptor socket = socket_in(folder_, ::connect);
            send_texts(socket, texts);
            answer = receive_texts(socket);
        } catch (const Error&) {  // NOLINT(bugprone-empty-catch): that is a miss.
        }
        answer.resize(std::max<std::size_t>(answer.size(), 2));
        return answer;
    }

    std::string folder_;
};

}  // namespace

Relay::Relay(const std::string& folder, std::shared_ptr<SharedStore> store)
    : listener_(socket_in(folder, ::bind)) {
    ::listen(listener_.get(), SOMAXCONN);
    thread_ = os::start_thread([this, served = std::move(store)] {
        answer_calls(listener_, *served);
        // Those who have connected meanwhile must not wait for an answer.
        ::shutdown(listener_.get(), SHUT_RDWR);
        while (
            os::Descriptor(::accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)).is_open()) {
        }
    });
}

Relay::~Relay() {
    ::shutdown(listener_.get(), SHUT_RDWR);
    thread_.join();
}

std::shared_ptr<SharedStore> Relay::join(const std::string& folder) {
    return os::exists(path::join(folder, relay_name)) ? std::make_shared<RelayedStore>(folder)
                                                      : nullptr;
}

}  // namespace pyext::store
