#include "release/conda.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "os/files.hpp"
#include "os/log.hpp"
#include "os/path.hpp"
#include "os/supervise.hpp"
#include "os/url.hpp"

namespace pyext::release {
namespace {

constexpr const char* rattler_requirement = "py-rattler~=0.30.0";
/// Part of every key. It changes when pyext prepares these folders in another way.
constexpr const char* toolchain_layout = "1";

/// Conda's servers also take a token in the path, as `/t/TOKEN/`.
std::string shown_channel(const std::string& channel) {
    const std::string bare = Url(channel).redacted();
    const auto [server, rest, has_token] = text::partition(bare, "/t/");
    return text::printable(has_token && !bare.starts_with("file:")
                               ? fmt::format("{}/{}", server, text::partition(rest, "/").after)
                               : bare);
}

/// After Ctrl-C this process is still there, to remove the downloads.
os::Finished run_interruptibly(const os::Launch& launch, const std::string& log) {
    const os::Ending ending = os::supervise([&] {
        const os::Finished finished = os::capture_output(launch);
        os::write_file(log, finished.output);
        return finished.status;
    });
    if (ending.stop_signal != 0) {
        throw Error(ErrorKind::interrupted, "interrupted");
    }
    return {ending.shell_status(), os::read_regular_file(log)};
}

}  // namespace

void make_link(const std::string& target, const std::string& link) {
    os::make_directories(path::dirname(link));
    if (::symlink(target.c_str(), link.c_str()) != 0) {
        throw Error::system("cannot make", link);
    }
}

Conda::Conda(const Options& options, interpreters::TargetPython python)
    : options_(options), python_(std::move(python)), kept_([&] {
          // `--no-cache` is about a build's results; these are tools, and take minutes to fetch.
          settings::Settings settings = options.settings;
          settings.no_cache = false;
          return settings;
      }()) {}

std::string Conda::keep(const Strings& key, const store::KeptFolders::Fill& fill) {
    // A prefix holds its own path, so one that has moved with the cache is of no use.
    Strings fields = {toolchain_layout,
                      path::real(options_.settings.cache_directory().value_or("/"))};
    extend(fields, key);
    return kept_.obtain(store::Bucket::toolchains, fields, fill);
}

std::string Conda::install(const Request& request) {
    Strings key = {options_.channel, std::string(request.architecture->conda),
                   std::string(request.glibc)};
    extend(key, request.packages);
    if (!request.adaptation.empty()) {
        key.emplace_back(request.adaptation);
    }
    return keep(key, [&](const std::string& prefix) {
        download(request, prefix);
        if (request.adapt) {
            request.adapt(prefix);
        }
    });
}

void Conda::download(const Request& request, const std::string& prefix) {
    if (!rattler_) {
        rattler_.emplace(python_, options_.settings, options_.project,
                         Strings{rattler_requirement});
        downloads_.emplace();
    }
    const std::string channel = shown_channel(options_.channel);
    log::info(fmt::format("pyext: fetching {} from {}", request.subject, channel));
    Strings argv = {rattler_->python(),
                    "-I",
                    release_script("conda.py"),
                    std::string(request.architecture->conda),
                    std::string(request.glibc),
                    downloads_->path(),
                    prefix};
    extend(argv, request.packages);
    os::Environment variables = rattler_->variables();
    // Other users can read a command line, and the URL may hold a password.
    variables["PYEXT_RELEASE_CONDA_CHANNEL"] = options_.channel;
    os::Finished finished = run_interruptibly({.argv = argv, .environment = variables},
                                              path::join(downloads_->path(), "log"));
    if (finished.status != 0) {
        finished.output = text::replace(finished.output, options_.channel, channel);
        throw sources::tool_failure(
            fmt::format("cannot fetch {} from {}:", request.subject, channel), finished);
    }
}

}  // namespace pyext::release
