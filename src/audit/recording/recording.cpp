#include "audit/recording/recording.hpp"

#include <algorithm>

namespace pyext::audit {
namespace {

constexpr std::size_t most_record_bytes = std::size_t{512} << 20U;

}  // namespace

Fact* Recording::add(Fact fact) {
    if (is_full()) {
        return nullptr;
    }
    std::string identity = text::join(encode(fact, fact.is_from_kernel ? 1 : 0, 0), "");
    identity.append(fact.program).append(fact.directory) += static_cast<char>(fact.provenance);
    // The last of these stands, so a repeat is news.
    const bool may_repeat = fact.kind == Kind::property || fact.kind == Kind::extension;
    if (!may_repeat && !known_.insert(os::sha256(identity)).second) {
        return nullptr;
    }
    bytes_ += sizeof fact + identity.size() + (fact.fields.size() * sizeof(std::string));
    return &facts_.at(static_cast<std::size_t>(fact.kind)).emplace_back(std::move(fact));
}

bool Recording::is_full() const { return bytes_ > most_record_bytes; }

Strings Recording::property(std::string_view name) const {
    const auto& facts = all(Kind::property);
    const auto found = std::find_if(facts.rbegin(), facts.rend(),
                                    [&](const Fact& fact) { return fact.field(0) == name; });
    return found == facts.rend() ? Strings() : found->fields_from(1);
}

std::string Recording::source_line(const Place& place) const {
    auto [entry, is_new] = lines_.try_emplace(place.file);
    if (is_new) {
        const auto& sources = all(Kind::source);
        const auto found = std::ranges::find_if(
            sources, [&](const Fact& fact) { return fact.origin.place.file == place.file; });
        if (found != sources.end()) {
            entry->second = text::split(text::tidy_text(found->field(0)), "\n");
        }
    }
    for (const Kind kind : {Kind::repair, Kind::beyond_repair}) {
        for (const Fact& fact : all(kind)) {
            if (entry->second.empty() && fact.origin.place.covers(place)) {
                return fact.field(2);
            }
        }
    }
    const auto index = static_cast<std::size_t>(place.line) - 1;
    return index < entry->second.size() ? entry->second[index] : std::string();
}

}  // namespace pyext::audit
