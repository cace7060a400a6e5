#include "exec/schedule/jobserver.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/text.hpp"

namespace pyext::exec {
namespace {

/// A pipe holds at least one page.
constexpr std::size_t most_tokens = 4096;

std::optional<ino_t> pipe_identity(std::optional<long long> descriptor) {
    struct stat status{};
    if (!descriptor || ::fstat(static_cast<int>(*descriptor), &status) != 0 ||
        !S_ISFIFO(status.st_mode)) {
        return std::nullopt;
    }
    return status.st_ino;
}

/// The last mention counts. Words after `--` are variable assignments.
std::string jobserver_address(std::string_view makeflags) {
    std::string address;
    for (const std::string& word : text::split(text::partition(makeflags, " -- ").before)) {
        const auto [option, value, found] = text::partition(word, "=");
        if (option == "--jobserver-auth" || option == "--jobserver-fds") {
            address = value;
        }
    }
    return address;
}

}  // namespace

std::optional<Jobserver> Jobserver::open(const std::string& path) {
    const auto open_with = [&](int flags) {
        return os::Descriptor(::open(path.c_str(), flags | O_RDWR | O_CLOEXEC), path);
    };
    Jobserver server;
    server.own_ = open_with(O_NONBLOCK);
    if (!pipe_identity(server.own_.get())) {
        return std::nullopt;
    }
    // As make's own is. From GCC 13, a link that finds no token would else wait for ever.
    server.child_reader_ = open_with(O_NONBLOCK);
    server.child_writer_ = open_with(0);
    return server;
}

std::optional<Jobserver> Jobserver::join(std::string_view makeflags) {
    const std::string address = jobserver_address(makeflags);
    if (const auto [scheme, path, found] = text::partition(address, ":"); scheme == "fifo") {
        return open(std::string(path));
    }
    // make closes the descriptors for commands that it does not know to be builds, and their
    // numbers may since have gone to other files.
    const auto [reader, writer, found] = text::partition(address, ",");
    const auto identity = pipe_identity(text::to_integer(reader));
    if (!identity || identity != pipe_identity(text::to_integer(writer))) {
        return std::nullopt;
    }
    return open(os::descriptor_path(static_cast<int>(*text::to_integer(reader))));
}

Jobserver Jobserver::serve(const std::string& path) {
    auto server = ::mkfifo(path.c_str(), 0600) == 0 ? open(path) : std::nullopt;
    if (!server) {
        throw Error::system("cannot create the jobserver", path);
    }
    return std::move(*server);
}

bool Jobserver::hold(std::size_t count) {
    if (tokens_.size() > count) {
        os::write_fully(own_.get(), std::string_view(tokens_).substr(count));
        tokens_.resize(count);
    }
    for (char token = 0; tokens_.size() < count && ::read(own_.get(), &token, 1) == 1;) {
        tokens_ += token;
    }
    return tokens_.size() == count;
}

void Jobserver::add_slots(std::size_t count) {
    tokens_.append(std::min(count, most_tokens), '+');
    hold(0);
}

bool Jobserver::remove_slot() {
    char token = 0;
    return ::read(own_.get(), &token, 1) == 1;
}

std::string Jobserver::option() const {
    return fmt::format("--jobserver-auth={},{}", child_reader_.get(), child_writer_.get());
}

std::vector<int> Jobserver::descriptors() const {
    return {child_reader_.get(), child_writer_.get()};
}

}  // namespace pyext::exec
