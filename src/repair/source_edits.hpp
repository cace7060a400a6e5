#pragma once

#include <map>
#include <string>
#include <string_view>

#include "ipc/record.hpp"
#include "repair/c_tokens.hpp"

/// Mechanical edits of C, for what no header can restore. Each keeps the lines where they are, and
/// is made only in a private copy.
namespace pyext::repair {

/// Assignments to `Py_SIZE` and `Py_REFCNT`, and the members `tp_print`, `ob_size` and `ob_digit`,
/// as far as this minor version lacks them. These need no knowledge of types.
void edit_object_heads(const CTokens& tokens, int python, TextEdits& edits);

/// The new text of each file below `root` in which an edit answers one of a compile's `errors`.
[[nodiscard]] std::map<std::string, std::string> edits_for(std::string_view errors, int python,
                                                           const std::string& root);

/// The folder whose files `attempt` may edit; empty unless it runs in a private copy.
[[nodiscard]] std::string editable_folder(const ipc::Record& attempt);

/// Replaces `file`, which keeps its time so that nothing takes it for newer than its products.
void save_edited(const std::string& file, std::string code);
/// Whether `save_edited` has written it.
[[nodiscard]] bool is_edited(const std::string& file);

}  // namespace pyext::repair
