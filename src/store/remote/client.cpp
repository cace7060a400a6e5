#include "store/remote/client.hpp"

#include <fmt/core.h>

#include <chrono>
#include <utility>

#include "os/clock.hpp"

namespace pyext::store {
namespace {

constexpr std::chrono::milliseconds wait_tick{20};
/// Past this, nothing more is fetched ahead of need.
constexpr std::uint64_t most_bytes_held = std::uint64_t{256} << 20U;

}  // namespace

struct Client::Call {
    Request request;
    bool is_for_upload = false;
    bool is_needed = false;
    int tries = 0;
    std::optional<Reply> reply{};
    std::condition_variable answered{};
};

Client::Client(std::unique_ptr<Transport> transport, std::string shown,
               std::function<bool()> is_interrupted)
    : shown_(std::move(shown)),
      is_interrupted_(std::move(is_interrupted)),
      transport_(std::move(transport)) {}

Client::~Client() {
    {
        // A reply may come until the transport is gone, and must start nothing.
        const std::scoped_lock lock(lock_);
        is_read_ = is_written_ = false;
    }
    transport_.reset();
}

void Client::prefetch(const std::string& name, std::size_t largest) {
    const std::scoped_lock lock(lock_);
    if (Ticket& call = asked_[name]; !call) {
        call = std::make_shared<Call>();
        call->request = {.name = name, .largest = largest};
        guessed_.push_back(call);
        start_queued();
    }
}

Client::Ticket Client::get(const std::string& name, std::size_t largest) {
    const std::scoped_lock lock(lock_);
    Ticket& call = asked_[name];
    if (!call) {
        call = enqueue({.name = name, .largest = largest}, false);
    } else if (!std::exchange(call->is_needed, true)) {
        needed_.push_back(call);
        start_queued();
    }
    return call;
}

void Client::forget(const std::string& name) {
    const std::scoped_lock lock(lock_);
    if (const auto entry = asked_.extract(name); entry && entry.mapped()->reply) {
        bytes_held_ -= entry.mapped()->reply->bytes.size();
        start_queued();
    }
}

Client::Ticket Client::get_current(const std::string& name, std::size_t largest) {
    const std::scoped_lock lock(lock_);
    return enqueue({.name = name, .largest = largest}, true);
}

Client::Ticket Client::put(const std::string& name, std::string content) {
    auto shared = std::make_shared<const std::string>(std::move(content));
    const std::scoped_lock lock(lock_);
    return enqueue({.name = name, .content = std::move(shared)}, true);
}

Client::Ticket Client::enqueue(Request request, bool is_for_upload) {
    const Ticket call = needed_.emplace_back(std::make_shared<Call>());
    call->request = std::move(request);
    call->is_for_upload = is_for_upload;
    call->is_needed = true;
    start_queued();
    return call;
}

bool Client::is_hopeless(const Call& call) const {
    return call.is_for_upload ? !is_written_ : !is_read_;
}

void Client::start_queued() {
    while ((is_read_ || is_written_) && under_way_ < transport_->width()) {
        auto& queue = needed_.empty() && bytes_held_ < most_bytes_held ? guessed_ : needed_;
        if (queue.empty()) {
            return;
        }
        const Ticket call = std::move(queue.front());
        queue.pop_front();
        if (call->tries == 0 && !is_hopeless(*call)) {
            start(call);
        }
    }
}

void Client::start(const Ticket& call) {
    ++call->tries;
    ++under_way_;
    Request request = call->request;
    request.on_reply = [this, call](Reply reply) { settle(call, std::move(reply)); };
    transport_->start(std::move(request));
}

void Client::settle(const Ticket& call, Reply reply) {
    const std::scoped_lock lock(lock_);
    --under_way_;
    if (reply.status == Reply::Status::denied) {
        denial_ = std::exchange(reply.bytes, {});
    } else if (reply.status != Reply::Status::failed) {
        was_let_in_ = true;
    }
    if (reply.status == Reply::Status::failed && !is_hopeless(*call)) {
        if (reply.may_pass && call->tries == 1) {
            call->request.not_before = os::monotonic_seconds() + reply.pause;
            start(call);
            return;
        }
        is_written_ = false;
        if (call->request.content) {
            warn("refuses uploads (" + reply.bytes + ")", "results stay on this machine");
        } else {
            is_read_ = false;
            warn("cannot be read (" + reply.bytes + ")", "the build went on without it");
        }
    }
    if (const auto held = asked_.find(call->request.name);
        held != asked_.end() && held->second == call) {
        bytes_held_ += reply.bytes.size();
    }
    call->request.content.reset();
    call->reply = std::move(reply);
    call->answered.notify_all();
    start_queued();
}

const Reply& Client::await(const Ticket& ticket, Waiter waiter) {
    std::unique_lock lock(lock_);
    const auto now = [this] {
        return WaitBudget::Moment{os::monotonic_seconds(), transport_->bytes_moved()};
    };
    WaitBudget::Moment start = now();
    while (!ticket->reply && !is_hopeless(*ticket) && !is_interrupted_()) {
        ticket->answered.wait_for(lock, wait_tick);
        if (waiter == Waiter::background && !is_closing_) {
            start = now();
            continue;
        }
        budget_.charge(start, now());
        if (is_read_ && !budget_.allows_look_ups()) {
            is_read_ = false;
            warn("is too slow", "the build went on without it");
        }
        if (is_written_ && !budget_.allows_uploads()) {
            is_written_ = false;
            warn("is too slow", "some results stay on this machine");
        }
    }
    return ticket->reply ? *ticket->reply : no_reply_;
}

void Client::begin_closing() {
    const std::scoped_lock lock(lock_);
    is_closing_ = true;
    is_read_ = false;
    for (const auto& [name, call] : asked_) {
        call->answered.notify_all();
    }
}

bool Client::takes_uploads() const {
    const std::scoped_lock lock(lock_);
    return is_written_ && !is_interrupted_();
}

void Client::warn_of_rubbish() {
    const std::scoped_lock lock(lock_);
    warn("has sent something that is damaged, or no entry of pyext's", "that counted as a miss");
}

std::string Client::describe(std::string_view problem, std::string_view effect) const {
    return fmt::format("the shared cache at {} {}; {}", shown_, problem, effect);
}

void Client::warn(std::string_view problem, std::string_view effect) {
    if (warning_.empty()) {
        warning_ = describe(problem, effect);
    }
}

std::string Client::warning() const {
    const std::scoped_lock lock(lock_);
    if (warning_.empty() && !denial_.empty() && !was_let_in_) {
        return describe("refused every request (" + denial_ + ")",
                        "either the credentials are missing or wrong, or it is a bucket that you "
                        "may not list and that has nothing for this build yet");
    }
    return warning_;
}

}  // namespace pyext::store
