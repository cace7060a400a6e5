#include "audit/recording/path_classifier.hpp"

#include <algorithm>

#include "audit/words.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "sandbox/policy/readable_paths.hpp"

namespace pyext::audit {
namespace {

constexpr std::string_view credential_steps =
    ".ssh .gnupg .aws .azure .kube .docker .oci .netrc _netrc .pypirc .npmrc .yarnrc .pgpass "
    ".my.cnf .git-credentials .vault-token .terraform.d .password-store .boto .s3cfg .env "
    ".bash_history .zsh_history .python_history .mysql_history .psql_history .mozilla .thunderbird "
    ".bitcoin .ethereum .electrum .config/gcloud .config/gh .config/hub .config/git/credentials "
    ".config/google-chrome .config/chromium .config/BraveSoftware .config/discord .config/solana "
    ".config/rclone .local/share/keyrings .cargo/credentials .cargo/credentials.toml "
    ".gem/credentials .m2/settings.xml .gradle/gradle.properties .huggingface/token "
    ".cache/huggingface/token";
constexpr std::string_view credential_places =
    "/etc/shadow* /etc/gshadow* /etc/sudoers* /etc/ssh/ssh_host* /etc/ssl/private* /run/secrets* "
    "/var/run/secrets* /etc/kubernetes/* /etc/krb5.keytab";

/// Empty if `real` is in nobody's home folder.
std::string home_around(const std::string& real, const std::string& decoy) {
    Strings homes{decoy, "/root"};
    extend(homes, sandbox::home_folders());
    if (real.starts_with("/home/")) {
        homes.push_back(real.substr(0, real.find('/', std::string_view("/home/").size())));
    }
    const auto found = std::ranges::find_if(
        homes, [&](const std::string& home) { return home != "/" && path::is_within(real, home); });
    return found == homes.end() ? std::string() : *found;
}

}  // namespace

bool holds_credentials(std::string_view path) {
    return is_listed(path, credential_places) ||
           (text::contains(path, "/.") && has_listed_step(path, credential_steps));
}

void PathClassifier::set_layout(std::string tree, std::string project) {
    tree_ = std::move(tree);
    project_ = std::move(project);
}

Zone PathClassifier::zone_of(const std::string& real) const {
    const sandbox::Workspace& workspace = box_.workspace();
    if (path::is_within(real, tree_)) {
        return path::is_within(real, project_) ? Zone::project : Zone::above_project;
    }
    if (path::is_within(real, workspace.root())) {
        if (path::is_within(real, workspace.home())) {
            return Zone::home;
        }
        if (path::is_within(real, workspace.mirror_of("/"))) {
            // Beside the copy of a folder, the build owns only the copy of its Git repository.
            const bool is_repository = os::is_directory(box_.project()) &&
                                       box_.policy().permits(real, sandbox::Access::own);
            return is_repository ? Zone::above_project : Zone::outside;
        }
        return Zone::scratch;
    }
    if (is_listed(real, "/dev/shm/* /dev/null /dev/std* /dev/fd/* /dev/tty /dev/pt* /proc/*")) {
        return Zone::scratch;
    }
    if (box_.policy().access_to(real)) {
        return Zone::system;
    }
    if (!home_around(real, workspace.home()).empty()) {
        return Zone::home;
    }
    // Below an entry that exists outside, the build means somebody else's folder.
    const auto [name, rest, is_deep] = text::partition(text::partition(real, "/tmp/").after, "/");
    const bool is_borrowed = is_deep && os::exists(path::join("/tmp", name));
    return is_listed(real, "/tmp /tmp/*") && !is_borrowed ? Zone::shared_temporary : Zone::outside;
}

std::string PathClassifier::below_home(const std::string& real) const {
    return path::relative(real, home_around(real, box_.workspace().home()));
}

std::string PathClassifier::resolve(const std::string& text) const {
    if (text.starts_with('~')) {
        return path::normalize(box_.workspace().home() + "/" +
                               std::string(text::partition(text, "/").after));
    }
    return path::normalize(path::join(project_, text));
}

bool PathClassifier::exists_outside(const std::string& real) const {
    return os::exists(box_.workspace().original_of(real));
}

std::string PathClassifier::show_path(const std::string& real) const {
    const bool is_near = path::is_within(real, box_.workspace().mirror_of("/"));
    return is_near ? path::relative(real, project_) : show_text(real);
}

void PathClassifier::note_temporary(const std::string& name) {
    constexpr std::size_t most = 100'000;
    if (temporaries_.size() < most && !holds_credentials("/" + name)) {
        temporaries_.insert(name);
    }
}

std::string PathClassifier::steady(std::string_view text) const {
    const std::string environment = path::dirname(path::dirname(box_.interpreter()));
    if (text::contains(text, environment) &&
        os::exists(path::join(environment, sandbox::build_environment_mark))) {
        return without_temporary_names(text::replace(text, environment, "$VIRTUAL_ENV"),
                                       temporaries_);
    }
    return without_temporary_names(text, temporaries_);
}

std::string PathClassifier::show_text(std::string text) const {
    const sandbox::Workspace& workspace = box_.workspace();
    text = text::replace(text, workspace.short_temporary(), workspace.temporary());
    if (!text::contains(text, workspace.root())) {
        return text;
    }
    const std::initializer_list<std::pair<std::string, std::string>> spellings = {
        {project_ + "/", "./"},
        {project_, "."},
        {tree_, path::relative(tree_, project_)},
        {workspace.home(), "~"},
        {workspace.temporary(), "$TMPDIR"},
        {workspace.mirror_of("/"), ""},
        {workspace.root(), "$SANDBOX"}};
    for (const auto& [long_form, short_form] : spellings) {
        text = text::replace(text, long_form, short_form);
    }
    return text;
}

}  // namespace pyext::audit
