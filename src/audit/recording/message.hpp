#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "os/text.hpp"

/// What the audited side tells the auditor. Once the project's code has started it can forge
/// messages, so none may take away what the kernel has shown or what was sent before.
namespace pyext::audit {

/// A message's fields are listed beside its kind.
enum class Kind : std::uint8_t {
    // The course of the audit.
    layout,   ///< The copied tree, and the project's folder in it.
    start,    ///< The project's code is about to run. The process that is still reading.
    here,     ///< Answers `where_signal`.
    touch,    ///< Paths that the thread is about to use; none for a socket.
    spawn,    ///< The last word of a command that the thread is about to start.
    failure,  ///< The exception that ended the script.
    finish,   ///< The script has ended, with the hook still in place.
    unread,   ///< Why the file could not be read.
    python2,  ///< The construct.
    // What the project's files say.
    source,        ///< The file's text.
    literal,       ///< A string or the name of a keyword argument; then "branch" if in one.
    call,          ///< One that spans these lines.
    guard,         ///< A failed import in these lines is caught; or "fallback", where it is.
    decoder,       ///< This line decodes something.
    install_hook,  ///< A command, and the class that replaces it.
    // Effects.
    read,         ///< A path.
    write,        ///< A path.
    run,          ///< An argv.
    command,      ///< A folder, then an argv that the engine runs there.
    connect,      ///< An address.
    listen,       ///< An address.
    lookup,       ///< A host name.
    request,      ///< A URL.
    signal,       ///< A process.
    variable,     ///< The name of one that is read.
    variables,    ///< All are read.
    assignment,   ///< A variable's name and value.
    evaluation,   ///< Code; then "held" by a file, "decoded" or a decoded "command", if known.
    foreign,      ///< A library or function that ctypes loads.
    native,       ///< The path of a compiled module that is imported.
    import,       ///< A module; "project" or "other"; the names taken from it.
    dropped,      ///< A row of the legacy table, and a detail.
    deprecation,  ///< The text of a warning.
    // The build.
    setting,        ///< A keyword of setup(), and the texts in its value.
    property,       ///< A name and values; the last one stands.
    extension,      ///< Its number, an attribute and its values; the last one stands.
    repair,         ///< The name and subject of one that is needed; then the line, if it was read.
    beyond_repair,  ///< The release that ends the build for good, why, and the line.
    temporary,      ///< The name of a temporary file or folder.
    member,         ///< A wheel's member, and what is odd about it; see wheel_inspection.hpp.
    count,
};

/// How the project's line led to an effect.
enum class Route : std::uint8_t {
    direct,
    standard,      ///< Through the standard library alone.
    library,       ///< Through an installed package.
    importing,     ///< While a module was being imported.
    engine,        ///< Through pyext.
    child,         ///< In another program.
    reading,       ///< It did not: the line was only read.
    install_hook,  ///< The same, in a command that runs on installation.
    count,
};

struct Place {
    std::string file{};  ///< Relative to the project; empty if no line of it is involved.
    int line = 0;
    int last_line = 0;  ///< Of a construct that was read.

    [[nodiscard]] bool covers(const Place& other) const {
        return file == other.file && line <= other.line && other.line <= std::max(line, last_line);
    }
};

struct Origin {
    Place place{};
    Route route = Route::engine;

    [[nodiscard]] bool is_observed() const { return route < Route::reading; }
    /// Whether the project asked for the effect, and not a tool or library for its own ends.
    [[nodiscard]] bool is_projects() const { return route <= Route::standard || !is_observed(); }
};

struct Message {
    Kind kind = Kind::here;
    Origin origin{};
    Strings fields{};

    /// Empty if there are too few.
    [[nodiscard]] std::string field(std::size_t index) const;
    [[nodiscard]] Strings fields_from(std::size_t index) const;
};

using Send = std::function<void(const Message&)>;

/// Asks an audited interpreter which line it is at. Any other process ignores it.
extern const int where_signal;

/// Lines of at most PIPE_BUF bytes, so that those of several writers do not mix.
[[nodiscard]] Strings encode(const Message& message, pid_t process, pid_t thread);

/// Writes messages for the calling thread, in as few pieces as will not mix with other writers'. A
/// failure is ignored: the auditor notices what is missing.
class MessageWriter {
public:
    explicit MessageWriter(int descriptor) : descriptor_(descriptor) {}

    void add(const Message& message);
    void flush();

private:
    int descriptor_;
    std::string waiting_;
};

/// Puts messages together again from untrusted bytes.
class MessageReader {
public:
    using Receive = std::function<void(Message, pid_t process, pid_t thread)>;

    explicit MessageReader(Receive receive) : receive_(std::move(receive)) {}

    void feed(std::string_view bytes);
    /// Whether anything came that `encode` does not make.
    [[nodiscard]] bool has_met_noise() const { return has_met_noise_; }

private:
    bool take_line(std::string_view line);

    Receive receive_;
    std::string line_;
    std::map<pid_t, std::string> unfinished_;
    std::size_t unfinished_size_ = 0;
    bool has_met_noise_ = false;
};

}  // namespace pyext::audit
