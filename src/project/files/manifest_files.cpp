#include "project/files/manifest_files.hpp"

#include "os/files.hpp"
#include "os/path.hpp"
#include "os/text.hpp"

namespace pyext::project {

bool is_hand_written_manifest(const std::string& file) {
    if (!os::is_file(file)) {
        return false;
    }
    const std::string content = os::read_text(file);
    return text::rstrip(text::partition(content, "\n").before) != generated_manifest_line;
}

bool exists_as_spelled(const std::string& path) {
    if (!os::exists(path)) {
        return false;
    }
    const std::string full = path::absolute(path);
    return text::is_among(path::basename(full), os::list_names(path::dirname(full)));
}

std::optional<std::string> other_spelling_of(const std::string& name) {
    const std::string lowered = text::lower(name);
    for (const std::string& entry : os::list_names(".")) {
        if (entry != name && text::lower(entry) == lowered) {
            return entry;
        }
    }
    return std::nullopt;
}

}  // namespace pyext::project
