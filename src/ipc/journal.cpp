#include "ipc/journal.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>

#include "os/files.hpp"
#include "store/encoding.hpp"

namespace pyext::ipc {
namespace {

constexpr std::string_view entry_tag = "pyext journal 1\n";

os::Descriptor open_journal(const std::string& file, int flags) {
    return os::Descriptor(::open(file.c_str(), flags | O_NOFOLLOW | O_CLOEXEC, 0600));
}

}  // namespace

Entries::Entries(std::string_view bytes) {
    while (true) {
        const auto [length, rest, found] = text::partition(bytes, " ");
        const std::string_view sealed =
            rest.substr(0, static_cast<std::size_t>(text::to_integer(length).value_or(0)));
        store::Decoder decoder(entry_tag, sealed);
        Entry entry{static_cast<Topic>(decoder.number_up_to(static_cast<unsigned>(Topic::last))),
                    decoder.texts()};
        if (!decoder.is_sound()) {
            return;
        }
        entries_.push_back(std::move(entry));
        bytes = rest.substr(sealed.size());
    }
}

std::vector<Strings> Entries::each(Topic topic) const {
    std::vector<Strings> found;
    for (const Entry& entry : entries_) {
        if (entry.topic == topic) {
            found.push_back(entry.fields);
        }
    }
    return found;
}

Strings Entries::all(Topic topic) const {
    Strings fields;
    for (const Strings& more : each(topic)) {
        extend(fields, more);
    }
    return fields;
}

bool Entries::has(Topic topic) const {
    return std::ranges::find(entries_, topic, &Entry::topic) != entries_.end();
}

void Journal::add(Topic topic, const Strings& fields) const {
    store::Encoder encoder(entry_tag);
    encoder.number(static_cast<unsigned>(topic));
    encoder.texts(fields);
    const std::string sealed = std::move(encoder).seal();
    // In one write, so that entries do not mix.
    os::write_fully(open_journal(file, O_WRONLY | O_APPEND | O_CREAT).get(),
                    std::to_string(sealed.size()) + " " + sealed);
}

Entries Journal::read() const { return Entries(os::read_regular_file(file)); }

os::Descriptor Journal::hold() const {
    os::Descriptor held = open_journal(file, O_WRONLY | O_CREAT);
    TEMP_FAILURE_RETRY(::flock(held.get(), LOCK_EX));
    return held;
}

}  // namespace pyext::ipc
