#include <fmt/core.h>

#include "cli/subcommand.hpp"
#include "os/error.hpp"
#include "os/path.hpp"
#include "sandbox/untrusted_files.hpp"
#include "store/local_store.hpp"

namespace pyext::cli {
namespace {

void show_cache_statistics(const std::string& folder, std::uint64_t size_limit) {
    constexpr double megabyte = 1e6;
    const auto [counters, results] = store::LocalStore(folder).statistics();
    print(
        fmt::format("folder:  {}\nresults: {}\nsize:    {:.1f} MB\nlimit:   {:.0f} MB\nhits:    "
                    "{}\nmisses:  {}\n",
                    text::printable(folder), results, static_cast<double>(counters.size) / megabyte,
                    static_cast<double>(size_limit) / megabyte, counters.hits, counters.misses));
}

int manage_cache(const Arguments& arguments) {
    const Strings actions = {"stats", "dir", "clear"};
    const std::string action = arguments.operands.size() == 1 ? arguments.operands.front() : "";
    if (!text::is_among(action, actions)) {
        const auto near = text::nearest(action, actions);
        throw Error(ErrorKind::usage, "pyext cache takes one of stats, dir and clear")
            .with_hint(near ? "did you mean " + *near + "?" : "for example: pyext cache stats");
    }
    const auto folder = arguments.settings.cache_directory();
    if (!folder) {
        throw Error(ErrorKind::usage, "there is no cache, because there is no home folder")
            .with_hint("set PYEXT_CACHE_DIR");
    }
    if (action == "dir") {
        print(*folder + "\n");
    } else if (action == "stats") {
        show_cache_statistics(*folder, store::cache_size_limit(arguments.settings));
    } else {
        store::LocalStore(*folder).clear();
        sandbox::remove_tree(path::join(*folder, "sandbox"));
    }
    return 0;
}

const bool cache_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "cache",
            .operands = "stats|dir|clear",
            .summary = "Describe, locate or empty the cache",
            .run = manage_cache};
});

}  // namespace
}  // namespace pyext::cli
