#include <algorithm>

#include "audit/rules/checks.hpp"
#include "audit/words.hpp"

namespace pyext::audit {
namespace {

constexpr std::string_view secret_words =
    "*TOKEN *SECRET *SECRETS *PASSWORD PASSWD PASS PASSPHRASE CREDENTIAL CREDENTIALS APIKEY PAT "
    "COOKIE MNEMONIC";
constexpr std::string_view secret_names =
    "*API_KEY *ACCESS_KEY *ACCESS_KEY_ID *PRIVATE_KEY *SSH_KEY *GPG_KEY *SIGNING_KEY *DEPLOY_KEY "
    "*ENCRYPTION_KEY *MASTER_KEY *ACCOUNT_KEY *AUTH_KEY SSH_AUTH_SOCK DATABASE_URL KUBECONFIG";
constexpr std::string_view switch_words = "WITH WITHOUT ENABLE DISABLE USE NO HAVE SKIP";
constexpr std::string_view preloading_variables =
    "LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES PYTHONSTARTUP BASH_ENV GIT_SSH_COMMAND";

bool is_named_like_a_secret(const std::string& name) {
    const std::string upper = text::upper(name);
    const auto has_word = [&](std::string_view listed) {
        return std::ranges::any_of(text::split(upper, "_"),
                                   [&](const auto& word) { return is_listed(word, listed); });
    };
    return is_listed(upper, secret_names) || (has_word(secret_words) && !has_word(switch_words));
}

}  // namespace

bool check_secret(const CheckContext& at, const Origin& origin, const std::string& name) {
    if (!is_named_like_a_secret(name)) {
        return false;
    }
    at.findings.add("environment/secret", origin, name,
                    "reads " + name + ", which is named like a secret");
    return true;
}

void check_environment(const CheckContext& at) {
    for (const Fact& fact : at.recording.all(Kind::variable)) {
        const std::string name = fact.field(0);
        if (fact.origin.is_projects() && !check_secret(at, fact.origin, name) &&
            fact.origin.route != Route::standard && !text::contains(name, unknown_text)) {
            at.findings.add("environment/read", fact.origin, name, "reads " + name);
        }
    }
    for (const Fact& fact : at.recording.all(Kind::variables)) {
        at.findings.add("environment/all", fact.origin, "", "reads the whole environment");
    }
    for (const Fact& fact : at.recording.all(Kind::assignment)) {
        const std::string name = fact.field(0);
        if (is_listed(name, preloading_variables)) {
            at.findings.add("environment/preload", fact.origin, name,
                            "sets " + name + ", which loads code into other programs");
        } else if (fact.origin.is_projects() && !text::contains(name, unknown_text)) {
            at.findings.add("environment/write", fact.origin, name, "sets " + name);
        }
    }
}

}  // namespace pyext::audit
