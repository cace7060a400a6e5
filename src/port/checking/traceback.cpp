#include "port/checking/traceback.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "port/checking/removed_names.hpp"

namespace pyext::port {
namespace {

std::string quoted_after(std::string_view message, std::string_view lead) {
    const auto [before, rest, found] = text::partition(message, std::string(lead) + " '");
    return std::string(text::partition(rest, "'").before);
}

bool is_dotted_name(std::string_view word) {
    return !word.empty() && !text::is_digit(word.front()) && std::ranges::all_of(word, [](char c) {
        return text::is_alnum(c) || c == '_' || c == '.';
    });
}

std::optional<Frame> frame_at(std::string_view file, std::string_view number) {
    const auto line = text::to_integer(number);
    return line ? std::optional(Frame{std::string(file), static_cast<int>(*line)}) : std::nullopt;
}

/// `File "PATH", line N, in NAME`
std::optional<Frame> python_frame(std::string_view line) {
    const auto [file, rest, found] = text::partition(line, "\", line ");
    return found && file.starts_with("File \"")
               ? frame_at(file.substr(6), text::partition(rest, ",").before)
               : std::nullopt;
}

class TracebackReader {
public:
    explicit TracebackReader(int minor) : minor_(minor) {}

    void read(std::string_view line) {
        const bool is_marked = line.starts_with("E ") || line == "E";
        const std::string_view words = text::strip(is_marked ? line.substr(1) : line);
        const bool continues_marked = std::exchange(was_marked_, is_marked) && is_marked;
        if (const auto frame = python_frame(words)) {
            frames_.push_back(*frame);
            is_open_ = true;
        } else if (words.starts_with("During handling of the above exception")) {
            link_ = Link::context;
        } else if (words.starts_with("The above exception was the direct cause")) {
            link_ = Link::cause;
        } else if ((is_marked && !continues_marked) ||
                   (is_open_ && (is_marked || !line.starts_with(' ')) &&
                    is_dotted_name(text::partition(words, ": ").before))) {
            close(words);
        } else if (!is_marked) {
            read_pytest_place(line);
        }
    }

    std::vector<Traceback> finish() {
        std::vector<Traceback> chosen;
        for (auto& [link, traceback] : all_) {
            if (link == Link::none || chosen.empty()) {
                chosen.push_back(std::move(traceback));
                continue;
            }
            // A fallback for Python 2 fails too, and a wrapper says less than what it wraps.
            const std::string name = chosen.back().missing_name();
            if (removal_of(name, minor_) == nullptr && (link == Link::context || name.empty())) {
                chosen.back() = std::move(traceback);
            }
        }
        return chosen;
    }

private:
    enum class Link : std::uint8_t { none, context, cause };

    void close(std::string_view message) {
        all_.emplace_back(std::exchange(link_, Link::none),
                          Traceback{std::exchange(frames_, {}), std::string(message)});
        is_open_ = false;
    }

    /// `PATH:N: in NAME` or `PATH:N:` before the message, and `PATH:N: CLASS` after it.
    void read_pytest_place(std::string_view line) {
        const auto [stem, rest, found] = text::partition(line, ".py:");
        const auto [number, tail, has_colon] = text::partition(rest, ":");
        const auto frame = frame_at(std::string(stem) + ".py", number);
        const std::string_view words = text::strip(tail);
        if (!frame || !has_colon || line.starts_with(' ')) {
            return;
        }
        if (words.empty() || words.starts_with("in ")) {
            frames_.push_back(*frame);
        } else if (is_dotted_name(words) && !all_.empty()) {
            all_.back().second.frames.push_back(*frame);
        }
    }

    int minor_;
    std::vector<std::pair<Link, Traceback>> all_;
    std::vector<Frame> frames_;
    Link link_ = Link::none;
    bool is_open_ = false;  ///< Python's own frames await their message.
    bool was_marked_ = false;
};

/// pytest colours its output if a project's settings say so.
std::string without_colours(const std::string& output) {
    Strings pieces = text::split(output, "\x1b[");
    for (std::size_t index = 1; index < pieces.size(); ++index) {
        pieces[index].erase(0, pieces[index].find('m') + 1);
    }
    return text::join(pieces, "");
}

}  // namespace

std::string Traceback::missing_name() const {
    std::string name = quoted_after(message, "No module named");
    if (text::contains(message, "cannot import name '")) {
        name = quoted_after(message, "' from") + "." + quoted_after(message, "cannot import name");
    } else if (text::contains(message, ": module '")) {
        name = quoted_after(message, ": module") + "." + quoted_after(message, "has no attribute");
    } else if (text::contains(message, "undefined symbol: ")) {
        name = text::partition(message, "undefined symbol: ").after;
    }
    return is_dotted_name(name) && !name.starts_with('.') && !name.ends_with('.') ? name : "";
}

std::vector<Traceback> tracebacks_in(const std::string& output, int minor) {
    TracebackReader reader(minor);
    for (const std::string& line : text::splitlines(without_colours(output))) {
        reader.read(line);
    }
    return reader.finish();
}

}  // namespace pyext::port
