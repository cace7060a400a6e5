#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/subcommand.hpp"
#include "os/error.hpp"
#include "os/log.hpp"
#include "store/cache_folder.hpp"
#include "store/store.hpp"

namespace pyext::cli {
namespace {

double share_of(std::uint64_t part, const store::CacheCounters& counters) {
    return static_cast<double>(part) /
           static_cast<double>(std::max<std::uint64_t>(counters.hits + counters.misses, 1));
}

std::string statistics_text(const std::string& folder, std::uint64_t size_limit) {
    constexpr double megabyte = 1e6;
    const auto [counters, results, sizes] = store::CacheFolder(folder).statistics();
    std::string parts;
    for (const auto& [subject, size] : sizes) {
        parts += fmt::format("  {:<14}{:.1f} MB\n", std::string(subject) + ":",
                             static_cast<double>(size) / megabyte);
    }
    return fmt::format(
        "folder:  {}\nresults: {}\nsize:    {:.1f} MB\n{}limit:   {:.0f} MB\nhits:    "
        "{}\nmisses:  {}\nrate:    {:.0f}% ({:.0f}% local, {:.0f}% shared)\n",
        text::printable(folder), results, static_cast<double>(counters.size) / megabyte, parts,
        static_cast<double>(size_limit) / megabyte, counters.hits, counters.misses,
        100 * share_of(counters.hits, counters),
        100 * share_of(counters.hits - counters.shared_hits, counters),
        100 * share_of(counters.shared_hits, counters));
}

std::string statistics_json(const std::string& folder, std::uint64_t size_limit) {
    const auto [counters, results, sizes] = store::CacheFolder(folder).statistics();
    const std::uint64_t local_hits = counters.hits - counters.shared_hits;
    const nlohmann::ordered_json report = {
        {"schema", 1},
        {"folder", folder},
        {"results", results},
        {"size_bytes", counters.size},
        {"size_bytes_by_subject", sizes},
        {"limit_bytes", size_limit},
        {"hits", counters.hits},
        {"local_hits", local_hits},
        {"shared_hits", counters.shared_hits},
        {"misses", counters.misses},
        {"hit_rate", share_of(counters.hits, counters)},
        {"local_hit_rate", share_of(local_hits, counters)},
        {"shared_hit_rate", share_of(counters.shared_hits, counters)}};
    return report.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + "\n";
}

int manage_cache(const Arguments& arguments) {
    const Strings actions = {"stats", "dir", "clear"};
    const std::string action = arguments.operands.size() == 1 ? arguments.operands.front() : "";
    if (!text::is_among(action, actions)) {
        const auto near = text::nearest(action, actions);
        throw Error(ErrorKind::usage, "pyext cache takes one of stats, dir and clear")
            .with_hint(near ? "did you mean " + *near + "?" : "for example: pyext cache stats");
    }
    const std::string format = arguments.value("format").value_or("text");
    if (format != "text" && format != "json") {
        throw Error(ErrorKind::usage, "--format must be text or json, not " + text::quoted(format));
    }
    if (arguments.has("format") && action != "stats") {
        throw Error(ErrorKind::usage, "only pyext cache stats takes --format");
    }
    const auto folder = arguments.settings.cache_directory();
    if (!folder) {
        throw Error(ErrorKind::usage, "there is no cache, because there is no home folder")
            .with_hint("set PYEXT_CACHE_DIR");
    }
    if (action == "dir") {
        print(*folder + "\n");
    } else if (action == "stats") {
        const auto describe = format == "json" ? statistics_json : statistics_text;
        print(describe(*folder, store::cache_size_limit(arguments.settings)));
    } else if (const std::size_t in_use = store::CacheFolder(*folder).clear(); in_use != 0) {
        log::info(fmt::format("pyext: kept {} that a running build is using",
                              in_use == 1 ? "1 folder" : fmt::format("{} folders", in_use)));
    }
    return 0;
}

const bool cache_is_known = register_subcommand([]() -> Subcommand {
    return {.name = "cache",
            .operands = "stats|dir|clear",
            .summary = "Show the cache's statistics or its folder, or empty it",
            .options = {{"format", "text|json", "Print the statistics in this format"}},
            .run = manage_cache};
});

}  // namespace
}  // namespace pyext::cli
