#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <thread>

#include "store/remote/client.hpp"
#include "store/remote/signing.hpp"
#include "store/store.hpp"

namespace pyext::store {

/// A shared store on a server or in a folder, for the length of one build.
///
/// A writer ends by storing the build's manifest. A reader starts by fetching it, and then all that
/// it lists. So translations, compiles and links cost one wave of requests, although the key of
/// each follows from the results before it.
class RemoteStore final : public SharedStore {
public:
    /// Which manifest is this build's. A wrong one costs only needless downloads.
    struct Identity {
        std::string project{};
        std::string configuration{};
    };

    RemoteStore(std::unique_ptr<Client> client, Signatures signatures, bool is_written,
                Store& local, Identity identity);
    RemoteStore(const RemoteStore&) = delete;
    RemoteStore& operator=(const RemoteStore&) = delete;
    ~RemoteStore() override;

    /// The one that `settings` name, with the credentials that `variables` lead to. It may load
    /// libraries. If it cannot be used, it throws what to warn of.
    [[nodiscard]] static std::shared_ptr<RemoteStore> open(const settings::Settings& settings,
                                                           const os::Environment& variables,
                                                           Store& local, Identity identity,
                                                           std::function<bool()> is_interrupted);

    SharedVariants look_up(const std::string& key) override;
    std::string download(const std::string& object) override;
    void upload(Upload upload) override;
    void note_hit(const std::string& key, const Strings& objects) override;
    std::string trust() override { return signatures_.trust(); }
    bool is_written() override { return is_written_; }

    /// The build will probably look `key` up.
    void expect(const Manifest::Item& item);
    /// From the manifest of this build or, failing that, of the project's last.
    [[nodiscard]] std::string notes();
    /// Waits for the uploads, and stores the manifest with `notes`. Gives the warning, if any.
    std::string close(std::string notes);

private:
    [[nodiscard]] SharedVariants read_index(const std::string& key, Client::Waiter waiter);
    void prefetch(const Manifest::Item& item);
    void read_manifest();
    void work();

    std::unique_ptr<Client> client_;
    Signatures signatures_;
    bool is_written_;
    Store* local_;
    Identity identity_;
    std::mutex lock_;
    std::condition_variable changed_;
    std::deque<Upload> uploads_;
    std::map<std::string, Strings> used_;
    /// Keys of which the local cache has some variant. They are fetched once one fails to fit.
    std::vector<Manifest::Item> deferred_;
    bool is_local_stale_ = false;
    bool is_closing_ = false;
    std::string earlier_manifest_;
    std::thread worker_;
};

}  // namespace pyext::store
