#include <unistd.h>

#include <array>
#include <climits>

#include "audit/rules/checks.hpp"
#include "audit/words.hpp"

namespace pyext::audit {
namespace {

/// The C library tries these in any program that looks up a user or writes to the log.
constexpr std::string_view routine_sockets =
    "/var/run/nscd/* /run/nscd/* /run/systemd/userdb/* /run/systemd/resolve/* /var/lib/sss/* "
    "/dev/log";
/// Where a resolver with no configuration sends its questions.
constexpr std::string_view default_name_server = "127.0.0.1:53";

bool names_this_machine(const std::string& host) {
    std::array<char, HOST_NAME_MAX + 1> own{};
    ::gethostname(own.data(), own.size() - 1);
    const bool is_numeric =
        host.find_first_not_of("0123456789.") == std::string::npos || text::contains(host, ":");
    return is_numeric || host == "localhost" || host == own.data();
}

/// A Unix socket's address is one string, and the others have a port.
bool may_be_internet(const std::string& address) {
    return !address.starts_with('@') && (text::contains(address, ":") || address == unknown_text);
}

void check_connection(const CheckContext& at, const Fact& fact) {
    const std::string address = fact.field(0);
    if (address.starts_with('/') || address.starts_with('@')) {
        const Zone zone = at.paths.zone_of(address);
        if (!is_listed(address, routine_sockets) && zone != Zone::scratch &&
            zone != Zone::project) {
            const std::string shown = at.paths.show_text(address);
            at.findings.add("network/local-socket", fact.origin, shown,
                            "connects to the Unix socket " + shown);
        }
        return;
    }
    if (!may_be_internet(address)) {
        return;
    }
    if (!address.ends_with(":53") || !fact.is_from_kernel) {
        at.findings.add("network/connect", fact.origin, address, "connects to " + address);
        return;
    }
    // The interpreter's own look-ups are judged by the name.
    if (address != default_name_server || fact.origin.route == Route::child ||
        !at.has_seen(Kind::lookup, fact.origin.place)) {
        at.findings.add("network/lookup", fact.origin, address,
                        fact.program + " asks the name server at " + address);
    }
}

}  // namespace

void check_network(const CheckContext& at) {
    for (const Fact& fact : at.recording.all(Kind::connect)) {
        check_connection(at, fact);
    }
    for (const Fact& fact : at.recording.all(Kind::request)) {
        const std::string url = fact.field(0);
        if (!is_listed(text::lower(url), "file:* data:*") &&
            (url != unknown_text || !at.has_seen(Kind::request, fact.origin.place))) {
            at.findings.add("network/request", fact.origin, url, "requests " + url);
        }
    }
    for (const Fact& fact : at.recording.all(Kind::lookup)) {
        const std::string host = fact.field(0);
        if (!names_this_machine(host) && host != unknown_text) {
            at.findings.add("network/lookup", fact.origin, host, "looks up the host " + host);
        }
    }
    for (const Fact& fact : at.recording.all(Kind::listen)) {
        const std::string address = fact.field(0);
        // Libraries do this when they are imported, to learn whether there is IPv6.
        const bool is_probe = fact.origin.route == Route::importing && address == "[::1]:0";
        if (!is_probe && may_be_internet(address)) {
            at.findings.add("network/listen", fact.origin, address, "listens on " + address);
        }
    }
}

}  // namespace pyext::audit
