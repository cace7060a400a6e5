#include "exec/cache/vetting.hpp"

#include <algorithm>

#include "exec/progress/report_formats.hpp"
#include "store/remote/format.hpp"

namespace pyext::exec {
namespace {

constexpr std::size_t most_shared_dependencies = 200'000;
constexpr std::size_t most_shared_listings = 2000;

bool is_control(char letter) {
    return (static_cast<unsigned char>(letter) < ' ' && letter != '\n' && letter != '\t') ||
           letter == '\x7f';
}

std::string tamed(std::string_view messages) {
    std::string plain = without_colours(messages);
    std::ranges::replace_if(plain, is_control, '?');
    return plain;
}

bool can_be_checked(const std::vector<Dependency>& dependencies, InputSnapshot& snapshot) {
    // Some of its files have no end, and reading others consumes them.
    const os::FileStatus kernel = snapshot.status("/proc/self");
    std::size_t listings = 0;
    for (const Dependency& dependency : dependencies) {
        const DependencyKind kind = dependency.kind;
        listings += kind == DependencyKind::listing || kind == DependencyKind::completions ? 1 : 0;
        if ((kind == DependencyKind::content || kind == DependencyKind::tool) &&
            kernel.type != os::FileType::missing &&
            snapshot.status(dependency.subject).device == kernel.device) {
            return false;
        }
    }
    return listings <= most_shared_listings;
}

}  // namespace

bool are_plain_rules(std::string_view rules) {
    if (rules.find_first_of("$;=|&`()%\t") != std::string_view::npos ||
        std::ranges::any_of(rules, is_control) || text::contains(rules, "\\\\")) {
        return false;
    }
    const Strings lines = text::split(text::replace(rules, "\\\n", " "), "\n");
    return std::ranges::all_of(lines, [](const std::string& line) {
        const std::string joined = text::replace(line, "\\ ", "_");
        const auto [target, files, is_rule] = text::partition(text::strip(joined), ":");
        // A second word would let the first be a directive, such as `include`.
        return (!is_rule && target.empty()) ||
               (is_rule && text::split(target).size() == 1 && !target.ends_with('\\') &&
                !text::is_among(text::strip(target),
                                {"include", "-include", "sinclude", "load", "-load", "define"}));
    });
}

std::optional<Result> vet_entry(const std::string& key, const store::SharedEntry& entry,
                                InputSnapshot& snapshot) {
    const auto record = store::unpack(entry.record, store::largest_record);
    auto result = record ? decode_entry(key, *record, snapshot.prefixes()) : std::nullopt;
    if (!result || result->outputs.empty() || result->outputs.size() != entry.outputs.size() ||
        result->dependencies.size() > most_shared_dependencies ||
        !are_plain_rules(result->dependency_rules) ||
        !can_be_checked(result->dependencies, snapshot)) {
        return std::nullopt;
    }
    // Two machines can give different files the same inode and times.
    for (Dependency& dependency : result->dependencies) {
        dependency.status = {};
    }
    result->output_text = tamed(result->output_text);
    result->error_text = tamed(result->error_text);
    return result;
}

}  // namespace pyext::exec
