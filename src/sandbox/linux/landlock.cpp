#include "sandbox/linux/landlock.hpp"

#include <fcntl.h>
#include <linux/capability.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>

#include "os/error.hpp"
#include "os/files.hpp"

namespace pyext::sandbox {
namespace {

// What follows Landlock's first version is spelled out, since the headers may be older than the
// kernel that pyext runs on.
struct RulesetAttributes {
    std::uint64_t files = 0;
    std::uint64_t network = 0;
    std::uint64_t scopes = 0;
};

constexpr std::uint64_t right_to_move = 1U << 13U;
constexpr std::uint64_t right_to_truncate = 1U << 14U;
constexpr std::uint64_t tcp_bind_and_connect = 0b11;
constexpr std::uint64_t abstract_sockets_and_signals = 0b11;

constexpr long version_with_moving = 2;
constexpr long version_with_truncating = 3;
constexpr long version_with_tcp = 4;
constexpr long version_with_scopes = 6;

constexpr std::uint64_t rights_to_read =
    LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR;
constexpr std::uint64_t rights_on_files = LANDLOCK_ACCESS_FS_EXECUTE |
                                          LANDLOCK_ACCESS_FS_READ_FILE |
                                          LANDLOCK_ACCESS_FS_WRITE_FILE | right_to_truncate;
constexpr std::uint64_t rights_to_make_devices =
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK;

RulesetAttributes handled_by(long version, const Policy& policy) {
    const std::uint64_t last =
        version >= version_with_truncating ? right_to_truncate : right_to_move;
    return {
        .files = (last * 2) - 1,
        .network = version >= version_with_tcp && !policy.has_network() ? tcp_bind_and_connect : 0,
        .scopes = version >= version_with_scopes ? abstract_sockets_and_signals : 0,
    };
}

long landlock_version() {
    const long version =
        ::syscall(__NR_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 0) {
        throw Error(ErrorKind::platform, "Landlock is not enabled");
    }
    if (version < version_with_moving) {
        throw Error(ErrorKind::platform,
                    "this kernel's Landlock cannot move files between folders");
    }
    return version;
}

}  // namespace

os::Descriptor make_landlock_rules(const Policy& policy) {
    const RulesetAttributes handled = handled_by(landlock_version(), policy);
    os::Descriptor rules(
        static_cast<int>(::syscall(__NR_landlock_create_ruleset, &handled, sizeof handled, 0)));
    if (!rules.is_open()) {
        throw Error::system("cannot create", "Landlock rules");
    }
    for (const auto& [path, access] : policy.grants()) {
        const auto place = os::Descriptor::open(path, O_PATH | O_NOFOLLOW);
        std::uint64_t rights = access == Access::read ? rights_to_read : ~rights_to_make_devices;
        if (os::status(place).type != os::FileType::directory) {
            rights &= rights_on_files;
        }
        const landlock_path_beneath_attr rule{.allowed_access = rights & handled.files,
                                              .parent_fd = place.get()};
        if (::syscall(__NR_landlock_add_rule, rules.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) !=
            0) {
            throw Error::system("cannot make a Landlock rule for", path);
        }
    }
    return rules;
}

void enter_landlock(int rules) {
    // Only root can empty the bounding set, and `no_new_privs` makes it a second line of defence.
    for (int capability = 0; ::prctl(PR_CAPBSET_DROP, capability) == 0; ++capability) {
    }
    __user_cap_header_struct header{.version = _LINUX_CAPABILITY_VERSION_3, .pid = 0};
    std::array<__user_cap_data_struct, _LINUX_CAPABILITY_U32S_3> none{};
    if (::syscall(SYS_capset, &header, none.data()) != 0) {
        throw Error::system("cannot give up", "capabilities");
    }
    if (::syscall(__NR_landlock_restrict_self, rules, 0) != 0) {
        throw Error::system("cannot apply", "Landlock rules");
    }
}

}  // namespace pyext::sandbox
