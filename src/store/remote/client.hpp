#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "store/remote/transport.hpp"
#include "store/remote/wait_budget.hpp"

namespace pyext::store {

/// Orders the requests to one server, and bounds what its faults can cost: one warning, and the
/// waiting that a `WaitBudget` allows. Thread-safe.
class Client {
public:
    struct Call;
    using Ticket = std::shared_ptr<Call>;

    /// Who waits. Only the build's own waiting is bounded; after `begin_closing`, all is.
    enum class Waiter : std::uint8_t { build, background };

    /// `shown` names the server in the warning. Every wait ends once `is_interrupted`.
    Client(std::unique_ptr<Transport> transport, std::string shown,
           std::function<bool()> is_interrupted);
    Client(const Client&) = delete;
    Client& operator=(const Client&) = delete;
    ~Client();

    /// Asks for an object that may be needed, behind all other requests.
    void prefetch(const std::string& name, std::size_t largest);
    /// Asks once, unless it is forgotten in between.
    [[nodiscard]] Ticket get(const std::string& name, std::size_t largest);
    void forget(const std::string& name);
    /// Asks anew, for a writer.
    [[nodiscard]] Ticket get_current(const std::string& name, std::size_t largest);
    [[nodiscard]] Ticket put(const std::string& name, std::string content);
    /// A failure if there is none in time. It lasts as long as the ticket.
    [[nodiscard]] const Reply& await(const Ticket& ticket, Waiter waiter);

    /// The build is over, and waits for uploads alone.
    void begin_closing();
    [[nodiscard]] bool takes_uploads() const;
    void warn_of_rubbish();
    /// About the first thing that went wrong; empty if nothing did.
    [[nodiscard]] std::string warning() const;

private:
    [[nodiscard]] Ticket enqueue(Request request, bool is_for_upload);
    void start_queued();
    void start(const Ticket& call);
    void settle(const Ticket& call, Reply reply);
    [[nodiscard]] bool is_hopeless(const Call& call) const;
    void warn(std::string_view problem, std::string_view effect);
    [[nodiscard]] std::string describe(std::string_view problem, std::string_view effect) const;

    std::string shown_;
    std::function<bool()> is_interrupted_;
    mutable std::mutex lock_;
    std::map<std::string, Ticket> asked_;
    std::deque<Ticket> needed_;
    std::deque<Ticket> guessed_;
    std::size_t under_way_ = 0;
    std::uint64_t bytes_held_ = 0;
    WaitBudget budget_;
    bool is_read_ = true;
    bool is_written_ = true;
    bool is_closing_ = false;
    std::string warning_;
    std::string denial_;
    bool was_let_in_ = false;  ///< Some request was answered, and not denied.
    const Reply no_reply_{};
    std::unique_ptr<Transport> transport_;
};

}  // namespace pyext::store
