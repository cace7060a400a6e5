// A message is its fields, escaped and joined by tabs, and cut into lines "PROCESS THREAD MARK
// PIECE". MARK is "+" if more follows and "." at the end.

#include "audit/recording/message.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <climits>
#include <csignal>
#include <utility>

#include "os/descriptor.hpp"
#include "os/process.hpp"

namespace pyext::audit {
namespace {

constexpr std::size_t longest_piece = PIPE_BUF - 64;
constexpr std::size_t most_unfinished_bytes = std::size_t{64} << 20U;
constexpr std::size_t header_fields = 5;

void append_escaped(std::string& out, std::string_view field) {
    out += '\t';
    for (const char c : field) {
        if (c == '\t' || c == '\n' || c == '\\') {
            out += '\\';
        }
        out += c == '\t' ? 't' : c == '\n' ? 'n' : c;
    }
}

Strings unescaped_fields(std::string_view text) {
    Strings fields(1);
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '\t') {
            fields.emplace_back();
        } else if (text[at] == '\\' && at + 1 < text.size()) {
            const char escaped = text[++at];
            fields.back() += escaped == 't' ? '\t' : escaped == 'n' ? '\n' : escaped;
        } else {
            fields.back() += text[at];
        }
    }
    return fields;
}

std::optional<int> number_below(std::string_view text, int limit) {
    const long long number = text::to_integer(text).value_or(-1);
    return number >= 0 && number < limit ? std::optional(static_cast<int>(number)) : std::nullopt;
}

std::optional<Message> parse_message(std::string_view text) {
    Strings fields = unescaped_fields(text);
    if (fields.size() < header_fields) {
        return std::nullopt;
    }
    const auto kind = number_below(fields[0], static_cast<int>(Kind::count));
    const auto route = number_below(fields[1], static_cast<int>(Route::count));
    const auto line = number_below(fields[2], INT_MAX);
    const auto last_line = number_below(fields[3], INT_MAX);
    if (!kind || !route || !line || !last_line) {
        return std::nullopt;
    }
    Origin origin{{std::move(fields[4]), *line, *last_line}, static_cast<Route>(*route)};
    fields.erase(fields.begin(), fields.begin() + header_fields);
    return Message{static_cast<Kind>(*kind), std::move(origin), std::move(fields)};
}

}  // namespace

const int where_signal = SIGURG;

std::string Message::field(std::size_t index) const {
    return index < fields.size() ? fields[index] : std::string();
}

Strings Message::fields_from(std::size_t index) const {
    return {fields.begin() + static_cast<std::ptrdiff_t>(std::min(index, fields.size())),
            fields.end()};
}

Strings encode(const Message& message, pid_t process, pid_t thread) {
    const Place& place = message.origin.place;
    std::string whole = fmt::format("{}\t{}\t{}\t{}", static_cast<int>(message.kind),
                                    static_cast<int>(message.origin.route), std::max(place.line, 0),
                                    std::max(place.last_line, 0));
    append_escaped(whole, place.file);
    for (const std::string& field : message.fields) {
        append_escaped(whole, field);
    }
    Strings lines;
    for (std::size_t at = 0; at < whole.size(); at += longest_piece) {
        const char mark = at + longest_piece < whole.size() ? '+' : '.';
        lines.push_back(fmt::format("{} {} {} {}\n", process, thread, mark,
                                    std::string_view(whole).substr(at, longest_piece)));
    }
    return lines;
}

void MessageWriter::add(const Message& message) {
    for (const std::string& line : encode(message, ::getpid(), os::thread_id())) {
        if (waiting_.size() + line.size() > PIPE_BUF) {
            flush();
        }
        waiting_ += line;
    }
}

void MessageWriter::flush() { os::write_fully(descriptor_, std::exchange(waiting_, {})); }

void MessageReader::feed(std::string_view bytes) {
    while (!bytes.empty()) {
        const auto [piece, rest, is_ended] = text::partition(bytes, "\n");
        if (line_.size() <= PIPE_BUF) {
            line_ += piece;
        }
        if (is_ended) {
            has_met_noise_ |= line_.size() > PIPE_BUF || !take_line(line_);
            line_.clear();
        }
        bytes = rest;
    }
}

bool MessageReader::take_line(std::string_view line) {
    const auto first = text::partition(line, " ");
    const auto second = text::partition(first.after, " ");
    const auto [mark, piece, is_whole] = text::partition(second.after, " ");
    const auto process = number_below(first.before, INT_MAX);
    const auto thread = number_below(second.before, INT_MAX);
    if (!process || !thread || !is_whole || unfinished_size_ > most_unfinished_bytes) {
        return false;
    }
    if (mark == "+") {
        unfinished_[*thread] += piece;
        unfinished_size_ += PIPE_BUF;
        return true;
    }
    std::string text;
    if (auto begun = unfinished_.extract(*thread)) {
        text = std::move(begun.mapped());
        unfinished_size_ -= text.size() / longest_piece * PIPE_BUF;
    }
    auto message = parse_message(text.append(piece));
    if (message) {
        receive_(std::move(*message), *process, *thread);
    }
    return message.has_value();
}

}  // namespace pyext::audit
