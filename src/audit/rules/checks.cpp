#include "audit/rules/checks.hpp"

#include <algorithm>

namespace pyext::audit {

Origin CheckContext::locate(const std::function<bool(const std::string&)>& test,
                            const Place& near) const {
    const Place* best = nullptr;
    bool is_before = false;
    for (const Fact& literal : recording.all(Kind::literal)) {
        if (literal.fields.empty() || !test(literal.fields.front())) {
            continue;
        }
        const Place& place = literal.origin.place;
        const bool precedes =
            place.file == near.file && place.line <= std::max(near.line, near.last_line);
        if (best == nullptr || (precedes && (!is_before || place.line > best->line))) {
            best = &place;
            is_before = precedes;
        }
    }
    return {best == nullptr ? near : *best, Route::direct};
}

Origin CheckContext::locate(const std::string& text, const Place& near) const {
    const Place exact = locate([&](const auto& literal) { return literal == text; }, near).place;
    if (exact.file != near.file || exact.line != near.line) {
        return {exact, Route::direct};
    }
    return locate([&](const auto& literal) { return text::contains(literal, text); }, near);
}

Place CheckContext::extent_of(const Fact& call) const {
    Place place = call.origin.place;
    for (const Fact& read : recording.all(Kind::call)) {
        if (read.origin.place.file == place.file && read.origin.place.line == place.line) {
            place.last_line = std::max(place.last_line, read.origin.place.last_line);
        }
    }
    return place;
}

bool CheckContext::has_seen(Kind kind, const Place& place) const {
    return std::ranges::any_of(recording.all(kind), [&](const Fact& fact) {
        return fact.origin.is_observed() && place.covers(fact.origin.place);
    });
}

bool CheckContext::is_guarded(const Fact& fact) const {
    return std::ranges::any_of(recording.all(Kind::guard), [&](const Fact& guard) {
        return guard.origin.place.covers(fact.origin.place) &&
               (guard.fields.empty() || !fact.origin.is_observed());
    });
}

}  // namespace pyext::audit
