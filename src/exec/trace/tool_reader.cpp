#include "exec/trace/tool_reader.hpp"

namespace pyext::exec {

void ToolReader::look() {
    for (const FileLog::Entry& entry : log_.entries_from(place_)) {
        // The first file that a program loads is its executable.
        if (entry.operation == preload::Operation::loaded &&
            programs_.insert(entry.program).second) {
            static_cast<void>(snapshot_.kind_of(std::string(entry.subject)));
        }
    }
}

}  // namespace pyext::exec
