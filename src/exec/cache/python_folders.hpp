#pragma once

#include <map>
#include <string>

#include "exec/cache/result.hpp"

/// Every compile searches the include folders of its Python and its venv, but most sources find
/// nothing there. Such a result serves any Python in whose folders the same names are missing too.
namespace pyext::exec {

/// Those folders, by the index of the word that ends in each. It leaves out one that the compiler
/// is also given in another way, since that changes the order of the search.
[[nodiscard]] std::map<std::size_t, std::string> python_folder_words(const ParsedCommand& command,
                                                                     InputSnapshot& snapshot);

/// Notes in `result` that it was made with `folders`, and whether it took anything from them.
void note_python_folders(Result& result, const Strings& folders, InputSnapshot& snapshot);

/// Why `result` is not that of a command which has `folders` in their place; no reason if it is.
[[nodiscard]] Why first_misfit(const Result& result, const Strings& folders,
                               InputSnapshot& snapshot);

}  // namespace pyext::exec
