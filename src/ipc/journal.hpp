#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "os/descriptor.hpp"
#include "os/text.hpp"

namespace pyext::ipc {

/// What an entry is about, and its fields.
enum class Topic : std::uint8_t {
    evidence,         ///< A `repair::Evidence`.
    needed,           ///< Requirements without which an isolated build has stopped.
    likely_imported,  ///< Build tools that a failed script imports further on.
    likely_declared,  ///< The requirements that it would have asked for further on.
    precaution,       ///< Build tools that a repair may need, though the script has run.
    result,           ///< What a hook has returned: a name, or requirements.
    exception,        ///< What it has raised instead, pickled.
    outputs,          ///< The files and folders that the script's commands were to write.
    only_outputs,     ///< Nothing else that it has made was asked for.
    package,          ///< Its name and version.
    work,             ///< How many sources were translated, compiled and reused.
    warning,          ///< One that a front end would hide.
    step,             ///< An `exec::Step` of a launcher.
    inputs,           ///< For rebuilding on import; see exec/trace/input_journal.hpp.
    created,          ///< A name that the attempt has added to the tree before the listing.
    written_through,  ///< A link in the tree through which the attempt has changed another file.
    listing,          ///< The name, kind and link target of all in the tree.
    original,         ///< A file's name, mode, time and content, before the attempt changed it.
    summary,          ///< A `driver::SummaryEntry`.
    last = summary,
};

struct Entry {
    Topic topic;
    Strings fields;
};

/// What a journal held when it was read. Any process of a build may have written it.
class Entries {
public:
    Entries() = default;
    /// Stops at the first damaged entry.
    explicit Entries(std::string_view bytes);
    explicit Entries(std::vector<Entry> entries) : entries_(std::move(entries)) {}

    /// The fields of each entry about `topic`, in order.
    [[nodiscard]] std::vector<Strings> each(Topic topic) const;
    /// The same, as one list.
    [[nodiscard]] Strings all(Topic topic) const;
    [[nodiscard]] bool has(Topic topic) const;

private:
    std::vector<Entry> entries_;
};

/// A file to which any number of processes and threads append. With no file, nothing is kept.
struct Journal {
    std::string file{};

    /// A failure is passed over: the folder may be gone with its build.
    void add(Topic topic, const Strings& fields) const;
    [[nodiscard]] Entries read() const;

    /// Locks it against the next caller.
    [[nodiscard]] os::Descriptor hold() const;
};

}  // namespace pyext::ipc
