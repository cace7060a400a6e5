#include "sandbox/supervisor/relay.hpp"

#include <poll.h>
#include <unistd.h>

#include <csignal>

#include "os/text.hpp"

namespace pyext::sandbox {
namespace {

constexpr char escape_character = '\x1b';
constexpr std::size_t longest_sequence = 64;

/// The length of the colour or erase-line sequence that `bytes` starts with: 0 if it is none, and
/// npos if more bytes could make it one.
std::size_t harmless_sequence_length(std::string_view bytes) {
    if (bytes.size() > 1 && bytes[1] != '[') {
        return 0;
    }
    const std::size_t last = bytes.find_first_not_of("0123456789;", 2);
    if (last == std::string_view::npos) {
        return bytes.size() < longest_sequence ? last : 0;
    }
    return bytes[last] == 'm' || bytes[last] == 'K' ? last + 1 : 0;
}

/// The same for a printable character, a tab or a line end.
std::size_t harmless_character_length(std::string_view bytes) {
    const auto first = static_cast<unsigned char>(bytes[0]);
    if (first < 0x80) {
        return (first >= ' ' && first != 0x7f) || text::contains("\t\n\r", bytes.substr(0, 1)) ? 1
                                                                                               : 0;
    }
    const std::size_t length = text::character_length(bytes);
    if (length == 0) {
        const bool may_continue = first >= 0xc2 && bytes.size() < 4 && bytes.back() != '\n';
        return may_continue ? std::string_view::npos : 0;
    }
    const bool is_c1_control = first == 0xc2 && static_cast<unsigned char>(bytes[1]) < 0xa0;
    return is_c1_control ? 0 : length;
}

}  // namespace

std::string TerminalFilter::pass(std::string_view bytes) {
    const std::string input = held_ + std::string(bytes);
    std::string_view rest = input;
    std::string shown;
    while (!rest.empty()) {
        const std::size_t length = rest[0] == escape_character ? harmless_sequence_length(rest)
                                                               : harmless_character_length(rest);
        if (length == std::string_view::npos) {
            break;
        }
        shown += length == 0 ? text::printable(rest.substr(0, 1)) : rest.substr(0, length);
        rest.remove_prefix(length == 0 ? 1 : length);
    }
    held_ = rest;
    return shown;
}

Relay::Relay(std::vector<Route> routes, std::function<void(std::string_view)> on_bytes)
    : routes_(std::move(routes)),
      on_bytes_(std::move(on_bytes)),
      stop_(os::make_pipe()),
      thread_([this] { copy_until_stopped(); }) {}

Relay::~Relay() {
    stop_.writer.reset();
    thread_.join();
}

void Relay::copy_until_stopped() {
    // A closed destination must not end pyext, nor stall the build.
    sigset_t broken_pipe;
    ::sigemptyset(&broken_pipe);
    ::sigaddset(&broken_pipe, SIGPIPE);
    ::pthread_sigmask(SIG_BLOCK, &broken_pipe, nullptr);

    std::vector<pollfd> sources;
    sources.reserve(routes_.size() + 1);
    for (const Route& route : routes_) {
        sources.push_back({route.from.get(), POLLIN, 0});
    }
    sources.push_back({stop_.reader.get(), POLLIN, 0});
    std::vector<TerminalFilter> filters(routes_.size());
    std::string buffer(std::size_t{1} << 16U, '\0');
    for (bool copied = true; copied || sources.back().revents == 0;) {
        copied = false;
        ::poll(sources.data(), sources.size(), -1);
        for (std::size_t index = 0; index < routes_.size(); ++index) {
            if (sources[index].revents == 0) {
                continue;
            }
            const ssize_t count = ::read(sources[index].fd, buffer.data(), buffer.size());
            if (count <= 0) {
                sources[index].fd = -1;
                continue;
            }
            const std::string_view piece(buffer.data(), static_cast<std::size_t>(count));
            if (const int to = routes_[index].to; to >= 0) {
                os::write_fully(to, ::isatty(to) == 1 ? filters[index].pass(piece) : piece);
            }
            on_bytes_(piece);
            copied = true;
        }
    }
}

}  // namespace pyext::sandbox
