#pragma once

#include <functional>
#include <string>

#include "os/descriptor.hpp"
#include "store/remote/remote_store.hpp"

/// Builds reach the shared cache through another process, the relay, which alone has the
/// credentials. They talk through an abstract socket, and only to processes of the same user.
namespace pyext::store {

[[nodiscard]] os::Descriptor listen_as_relay(const std::string& name);

/// Answers builds until `is_wanted` turns false. `settings` and `variables` have the credentials.
void serve_as_relay(const os::Descriptor& listener, const settings::Settings& settings,
                    const os::Environment& variables, const std::function<bool()>& is_wanted);

/// One build's `RemoteStore` in the relay. All the processes of that build share its connections,
/// its downloads and its one warning.
class RelayedStore final : public SharedStore {
public:
    /// From another one's `address`.
    explicit RelayedStore(std::string address) : address_(std::move(address)) {}
    /// The one of the relay that `settings` name. If it cannot be used, it throws what to warn of.
    [[nodiscard]] static std::shared_ptr<RelayedStore> open(const settings::Settings& settings,
                                                            const RemoteStore::Identity& identity);
    [[nodiscard]] const std::string& address() const { return address_; }

    SharedVariants look_up(const std::string& key) override;
    std::string download(const std::string& object) override;
    void upload(Upload upload) override;
    void note_hit(const std::string& key, const Strings& objects) override;
    std::string trust() override { return description()[0]; }
    bool is_written() override { return !description()[1].empty(); }

    /// As `RemoteStore`'s.
    void expect(const std::string& key) { call({"expect", key}); }
    [[nodiscard]] std::string notes() { return call({"notes"})[0]; }
    std::string close(const std::string& notes) { return call({"close", notes})[0]; }

private:
    /// Gives at least two texts, which are empty if the build has ended.
    Strings call(Strings texts) const;  // NOLINT(modernize-use-nodiscard)
    const Strings& description();

    std::string address_;
    std::once_flag is_described_;
    Strings description_;
};

}  // namespace pyext::store
