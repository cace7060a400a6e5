#include "sources/indexes.hpp"

#include <algorithm>
#include <set>

#include "os/error.hpp"
#include "os/path.hpp"
#include "os/url.hpp"

namespace pyext::sources {
namespace {

constexpr const char* public_index = "https://pypi.org/simple";

/// Spelled so that two for the same place are equal.
std::set<std::string> places_of(const Indexes& indexes) {
    std::set<std::string> places;
    for (const Strings* const list : {&indexes.simple, &indexes.flat}) {
        for (const std::string& place : *list) {
            const std::string plain = Url(place).local_path().value_or(Url(place).redacted());
            places.insert(plain.substr(0, plain.find_last_not_of('/') + 1));
        }
    }
    return places;
}

Strings located(Strings places, const InstallerSettings& settings) {
    for (std::string& place : places) {
        if (place.starts_with("~/")) {
            place = os::value_in(settings.variables, "HOME") + place.substr(1);
        } else if (Url(place).scheme.empty() && !place.starts_with("file:")) {
            place = path::absolute(place);
        }
    }
    return places;
}

}  // namespace

std::string Indexes::description() const {
    const std::set<std::string> places = places_of(*this);
    return (places.empty() ? "no index"
                           : text::printable(text::join({places.begin(), places.end()}, ", "))) +
           (is_uv ? " (uv's settings)" : " (pip's settings)");
}

Indexes indexes_of_pip(const InstallerSettings& settings) {
    const ToolSettings& pip = settings.pip;
    Strings simple;
    if (!pip.is_on("no-index")) {
        simple = {pip.value("index-url").empty() ? public_index : pip.value("index-url")};
        extend(simple, pip.list("extra-index-url"));
    }
    return {false, located(simple, settings), located(pip.list("find-links"), settings)};
}

Indexes indexes_of_uv(const InstallerSettings& settings, const std::string& emitted) {
    Indexes indexes{.is_uv = true};
    Strings last;
    for (const std::string& line : text::splitlines(emitted)) {
        const auto [option, spelled, found] = text::partition(line, " ");
        if (!text::is_among(option, {"--index-url", "--extra-index-url", "--find-links"})) {
            continue;
        }
        // uv repeats a path as it was written, and does not say which indexes are flat.
        const auto known = std::ranges::find_if(settings.uv_indexes, [&](const UvIndex& index) {
            return text::is_among(text::partition(line, " ").after,
                                  {index.spelled, index.location});
        });
        const bool is_known = known != settings.uv_indexes.end();
        const bool is_flat = option == "--find-links" || (is_known && known->is_flat);
        Strings& list = is_flat ? indexes.flat : option == "--index-url" ? last : indexes.simple;
        extend(list, located({is_known ? known->location : std::string(spelled)}, settings));
    }
    extend(indexes.simple, last);
    return indexes;
}

Indexes choose_indexes(const InstallerSettings& settings, const Indexes& pip, const Indexes& uv) {
    const auto serves_both = [](const Indexes& one, const Indexes& other) {
        std::set<std::string> own = places_of(one);
        std::set<std::string> others = places_of(other);
        // Whoever has replaced the public index must not get packages from there.
        const bool adds_public = own.contains(public_index) && !others.contains(public_index);
        others.erase(public_index);
        return !adds_public && std::ranges::includes(own, others);
    };
    const auto overrides = [](const Indexes& one, const ToolSettings& own,
                              const ToolSettings& others) {
        return own.replaces_default > others.names_index && !places_of(one).contains(public_index);
    };
    if (uv.simple.empty() && settings.uv.is_on("no-index")) {
        return uv;
    }
    if (serves_both(uv, pip) || serves_both(pip, uv)) {
        return serves_both(uv, pip) ? uv : pip;
    }
    if (overrides(uv, settings.uv, settings.pip)) {
        return uv;
    }
    if (overrides(pip, settings.pip, settings.uv)) {
        return pip;
    }
    throw Error(ErrorKind::usage, "pip and uv are set to different indexes: " + pip.description() +
                                      " and " + uv.description())
        .with_hint("choose one with PYEXT_INSTALLER=pip or PYEXT_INSTALLER=uv");
}

}  // namespace pyext::sources
