#include "port/input/list_text.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "os/error.hpp"
#include "os/files.hpp"
#include "os/path.hpp"
#include "os/url.hpp"
#include "sources/list_lines.hpp"
#include "sources/saved_text.hpp"
#include "standards/names.hpp"

namespace pyext::port {
namespace {

/// What a line says, and its comment with the space before that.
std::pair<std::string, std::string> split_comment(const std::string& line) {
    std::size_t at = line.find('#');
    while (at != std::string::npos && at != 0 && !text::is_space(line[at - 1])) {
        at = line.find('#', at + 1);
    }
    const std::string words(text::rstrip(line.substr(0, at)));
    return {words, at == std::string::npos ? "" : line.substr(words.size())};
}

std::string joined_words(const Strings& lines) {
    std::string all;
    for (const std::string& line : lines) {
        const std::string words = split_comment(line).first;
        all += words.ends_with('\\') ? words.substr(0, words.size() - 1) : words;
    }
    return all;
}

bool is_on_server(const std::string& place) { return !Url(place).scheme.empty(); }

std::size_t start_of_options(const std::string& words) {
    return std::min({words.find(" --"), words.find("\t--"), words.size()});
}

std::optional<standards::Requirement> requirement_in(const std::string& words,
                                                     const sources::MarkerTest& holds) try {
    auto found =
        standards::Requirement::parse(text::strip(words.substr(0, start_of_options(words))));
    return !found.marker || holds(*found.marker) ? std::optional(std::move(found)) : std::nullopt;
} catch (const Error&) {
    return std::nullopt;  // A comment, an option or a path.
}

/// The short name and the value of an option that names a path from the list's folder.
std::pair<std::string, std::string> path_option(std::string_view words) {
    for (const std::string_view name : {"--requirement", "--constraint", "--find-links"}) {
        const std::string brief(name.substr(1, 2));
        const std::string_view typed =
            words.substr(0, words.starts_with("--") ? words.find_first_of(" \t=") : 2);
        if (typed == brief || (typed.size() > 2 && name.starts_with(typed))) {
            return {brief, std::string(text::strip(words.substr(typed.size()), " \t=\"'"))};
        }
    }
    return {};
}

/// The first line is `words`, and each hash gets one of its own.
Strings with_hashes(const std::string& words, const Strings& hashes, const std::string& comment) {
    Strings lines = {words};
    for (const std::string& hash : hashes) {
        lines.back() += " \\";
        lines.push_back("    --hash=" + hash);
    }
    lines.back() += comment;
    return lines;
}

/// After a file's last line, a backslash would join the next file's first.
void end_last_line(Strings& lines) {
    if (!lines.empty() && split_comment(lines.back()).first.ends_with('\\')) {
        lines.emplace_back();
    }
}

/// The name, the extras, the marker and the comment stay as they are spelled.
Strings repinned(const Strings& lines, const std::string& name, const NewPin& pin) {
    const std::string written = joined_words(lines);
    const std::string words =
        text::lstrip(written).starts_with(name) ? written : sources::with_variables(written);
    const std::size_t options = start_of_options(words);
    std::size_t start = words.find(name) + name.size();
    if (text::lstrip(std::string_view(words).substr(start)).starts_with('[')) {
        start = words.find(']', start) + 1;
    }
    const std::size_t end =
        text::rstrip(words.substr(0, std::min(options, words.find(';')))).size();
    std::string changed = words.substr(0, start) + "==" + pin.version +
                          std::string(text::rstrip(words.substr(end, options - end)));
    for (const std::string& option : text::split(words.substr(options), "--")) {
        if (!text::strip(option).empty() && !option.starts_with("hash")) {
            changed += " --" + std::string(text::rstrip(option));
        }
    }
    std::string comment;
    for (const std::string& line : lines) {
        comment += split_comment(line).second;
    }
    // A comment that follows the last backslash must not become part of a word.
    return with_hashes(changed, pin.hashes, comment.starts_with('#') ? "  " + comment : comment);
}

}  // namespace

struct ListText::Edit {
    const NewPins& pins;
    bool keeps_constraints;
    std::string folder;
    std::set<std::string> placed{};
    std::set<std::string> copied{};  ///< The lists whose lines are now in the new file.
    int changes = 0;
};

ListText::ListText(const std::string& file, const sources::MarkerTest& holds,
                   const sources::ListContext& context) {
    Strings seen = {"-r" + path::real(file)};
    read(file, holds, context, seen);
}

void ListText::read(const std::string& file, const sources::MarkerTest& holds,
                    const sources::ListContext& context, Strings& seen) {
    file_ = file;
    const std::string bytes = is_on_server(file) ? context.download(file) : os::read_file(file);
    has_crlf_ = text::contains(bytes, "\r");
    Strings lines = text::split(sources::as_saved_text(bytes, Url(file).redacted()), "\n");
    lines.resize(lines.size() - (lines.back().empty() ? 1 : 0));
    bool continues = false;
    for (std::string& line : lines) {
        Entry& entry = continues ? entries_.back() : entries_.emplace_back();
        continues = split_comment(line).first.ends_with('\\');
        entry.lines.push_back(std::move(line));
    }
    for (Entry& entry : entries_) {
        const std::string written = joined_words(entry.lines);
        if (!is_constraints_) {
            entry.requirement = requirement_in(sources::with_variables(written), holds);
        }
        find_place(entry, std::string(text::strip(written)));
        const std::string key = entry.option + path::real(entry.place);
        if (text::is_among(entry.option, {"-r", "-c"}) && !text::is_among(key, seen)) {
            seen.push_back(key);
            ListText& list = entry.included.emplace_back();
            list.is_constraints_ = entry.option == "-c";
            list.read(entry.place, holds, context, seen);
        }
    }
}

void ListText::find_place(Entry& entry, const std::string& written) const {
    // A path may have a space and a dash in it, so the whole line is tried first.
    Strings parts = text::split(text::replace(written, " -", "\n-"), "\n");
    parts.insert(parts.begin(), written);
    for (const std::string& part : written.starts_with('-') ? parts : Strings()) {
        const auto [option, value] = path_option(sources::with_variables(part));
        const std::string place = sources::list_beside(file_, value);
        if (!option.empty() &&
            (is_on_server(place) ? !text::contains(place, " -") : os::exists(place))) {
            entry.option = option;
            entry.place = is_on_server(place) || is_on_server(value) || path::is_absolute(value)
                              ? place
                              : path::relative(place);
            entry.spelled = part;
            return;
        }
    }
}

Strings ListText::files() const {
    Strings all = {file_};
    for (const Entry& entry : entries_) {
        for (const ListText& list : entry.included) {
            extend(all, list.files());
        }
    }
    return all;
}

Strings ListText::constraint_files() const {
    Strings all;
    for (const Entry& entry : entries_) {
        all.resize(all.size() + (entry.option == "-c" ? 1 : 0), entry.place);
        for (const ListText& list : entry.included) {
            extend(all, list.constraint_files());
        }
    }
    return all;
}

std::set<std::string> ListText::extras_of(const std::string& package) const {
    std::set<std::string> extras;
    for (const Entry& entry : entries_) {
        if (entry.requirement && standards::canonical_name(entry.requirement->name) == package) {
            extras.insert(entry.requirement->extras.begin(), entry.requirement->extras.end());
        }
        for (const ListText& list : entry.included) {
            extras.merge(list.extras_of(package));
        }
    }
    return extras;
}

Strings ListText::extras_at(const Place& place) const {
    Strings extras;
    int line = 1;
    for (const Entry& entry : entries_) {
        if (line == place.line && path::real(file_) == place.file) {
            const std::string words = sources::with_variables(joined_words(entry.lines));
            const std::string named = words.substr(0, start_of_options(words));
            const std::string_view bare = text::strip(text::partition(named, ";").before, " \t\"'");
            const std::string listed(text::rpartition(bare, "[").after);
            extras = bare.ends_with(']')
                         ? text::split(text::replace(text::strip(listed, "]"), ",", " "))
                         : Strings();
        }
        line += static_cast<int>(entry.lines.size());
        for (const ListText& list : entry.included) {
            extend(extras, list.extras_at(place));
        }
    }
    return extras;
}

Strings ListText::relocated(const Entry& entry, const std::string& folder) const {
    const bool is_relative =
        is_on_server(entry.place)
            ? is_on_server(file_) && !text::contains(joined_words(entry.lines), "://")
            : !path::is_absolute(entry.place) &&
                  path::absolute(path::dirname(file_)) != path::absolute(folder);
    if (entry.option.empty() || !is_relative) {
        return entry.lines;
    }
    // The password in the including list's URL may have come from a variable.
    const std::string place = is_on_server(entry.place)
                                  ? Url(entry.place).redacted()
                                  : path::relative(entry.place, path::absolute(folder));
    const std::string respelled =
        entry.option + " " + (text::contains(place, " ") ? '"' + place + '"' : place);
    return {text::replace(joined_words(entry.lines), entry.spelled, respelled) +
            split_comment(entry.lines.back()).second};
}

Strings ListText::copy_of(Edit& edit) const {
    Strings lines;
    for (const Entry& entry : entries_) {
        // Of constraints, the options stay in force: they may name the index.
        const std::string words(text::strip(joined_words(entry.lines)));
        if (!is_constraints_ || words.starts_with('-')) {
            extend(lines, revise(entry, edit));
        }
    }
    end_last_line(lines);
    return lines;
}

Strings ListText::revise(const Entry& entry, Edit& edit) const {
    if (entry.requirement) {
        const auto pin = edit.pins.find(standards::canonical_name(entry.requirement->name));
        if (pin == edit.pins.end()) {
            return entry.lines;
        }
        edit.placed.insert(pin->first);
        Strings lines = repinned(entry.lines, entry.requirement->name, pin->second);
        edit.changes += lines == entry.lines ? 0 : 1;
        return lines;
    }
    const std::string words(text::strip(joined_words(entry.lines)));
    const std::string comment = split_comment(entry.lines.back()).second;
    const std::string list = path::real(entry.place);
    if (entry.option == "-c" && !edit.keeps_constraints) {
        ++edit.changes;
        Strings lines = {"# " + words + ": it no longer holds, so its pins are in this file" +
                         comment};
        extend(lines, entry.included.empty() ? Strings() : entry.included[0].copy_of(edit));
        return lines;
    }
    if (entry.option == "-r" && edit.copied.contains(list)) {
        ++edit.changes;
        return {"# " + words + ": its lines are above" + comment};
    }
    if (entry.option == "-r" && !entry.included.empty()) {
        const int earlier = edit.changes;
        Strings lines = {"# from " + words + comment};
        extend(lines, entry.included[0].copy_of(edit));
        if (edit.changes != earlier) {
            edit.copied.insert(list);
            return lines;
        }
    }
    return relocated(entry, edit.folder);
}

Revision ListText::revised(NewPins pins, bool keeps_constraints, const std::string& folder) const {
    Edit edit{pins, keeps_constraints, folder};
    Revision revision;
    for (const Entry& entry : entries_) {
        revision.push_back({entry.lines, revise(entry, edit)});
    }
    std::erase_if(pins, [&](const auto& pin) { return edit.placed.contains(pin.first); });
    if (!revision.empty() && !pins.empty()) {
        end_last_line(revision.back().after);
    }
    Passage& added = revision.emplace_back();
    for (const auto& [name, pin] : pins) {
        extend(added.after,
               with_hashes(pin.line.empty() ? name + "==" + pin.version : pin.line, pin.hashes,
                           pin.comment.empty() ? "" : "  # " + pin.comment));
    }
    return revision;
}

std::string new_text(const Revision& revision, bool has_crlf) {
    std::string all;
    for (const Passage& passage : revision) {
        for (const std::string& line : passage.after) {
            all += line + (has_crlf ? "\r\n" : "\n");
        }
    }
    return all;
}

std::string as_diff(const Revision& revision, const std::string& old_name,
                    const std::string& new_name) {
    const auto range = [](std::size_t passed, const Strings& lines) {
        return fmt::format("{},{}", passed + (lines.empty() ? 0 : 1), lines.size());
    };
    std::string hunks;
    std::size_t old_lines = 0;
    std::size_t new_lines = 0;
    for (const auto& [before, after] : revision) {
        if (before != after) {
            hunks += "@@ -" + range(old_lines, before) + " +" + range(new_lines, after) + " @@\n";
            hunks += before.empty() ? "" : "-" + text::join(before, "\n-") + "\n";
            hunks += after.empty() ? "" : "+" + text::join(after, "\n+") + "\n";
        }
        old_lines += before.size();
        new_lines += after.size();
    }
    return hunks.empty() ? "" : "--- " + old_name + "\n+++ " + new_name + "\n" + hunks;
}

}  // namespace pyext::port
