#include "audit/recording/code_files.hpp"

#include "audit/words.hpp"
#include "os/files.hpp"
#include "os/path.hpp"

namespace pyext::audit {

const CodeFiles::File& CodeFiles::find(const std::string& filename) {
    const auto [entry, is_new] = known_.try_emplace(filename);
    if (is_new) {
        entry->second = classify(filename);
    }
    return entry->second;
}

CodeFiles::File CodeFiles::classify(const std::string& filename) const {
    std::string module;
    if (filename.starts_with("<frozen ")) {
        module = text::strip(text::partition(filename, " ").after, ">");
    } else if (path::is_within(filename, package_)) {
        return {Route::engine};
    } else if (path::is_within(filename, standard_) && !text::contains(filename, "-packages/")) {
        module = path::without_extension(filename.substr(standard_.size() + 1));
    }
    if (!module.empty()) {
        // These only stand between a script and `os.environ`, or a function of `os`.
        return {is_listed(module, "os _collections_abc")     ? Route::direct
                : module.starts_with("importlib._bootstrap") ? Route::importing
                                                             : Route::standard};
    }
    if (!os::is_file(filename)) {
        return {};  // A string that was executed, which belongs to whoever executed it.
    }
    std::string real = path::real(path::absolute(filename));
    if (!path::is_within(real, tree_)) {
        return {Route::library};
    }
    std::string name = path::relative(real, project_);
    return {Route::direct, std::move(real), std::move(name)};
}

Route CodeFiles::through(Route so_far, const File& file) {
    if (file.route == Route::importing) {
        return Route::importing;
    }
    return so_far <= Route::standard ? std::max(so_far, file.route) : so_far;
}

}  // namespace pyext::audit
