#pragma once

#include <string>
#include <unordered_map>

#include "audit/recording/message.hpp"

namespace pyext::audit {

/// Works out an origin from the file names of a Python stack, innermost first.
class CodeFiles {
public:
    struct File {
        /// What a frame in it makes of a route: `direct` if it does not count.
        Route route = Route::direct;
        std::string real{};  ///< Set for the project's own files.
        std::string name{};  ///< Relative to the project, likewise.
    };

    /// `standard` is the folder of Python's library, and `package` pyext's.
    CodeFiles(std::string tree, std::string project, std::string standard, std::string package)
        : tree_(std::move(tree)),
          project_(std::move(project)),
          standard_(std::move(standard)),
          package_(std::move(package)) {}

    [[nodiscard]] const File& find(const std::string& filename);
    /// The route so far, once it has passed through a frame of `file`.
    [[nodiscard]] static Route through(Route so_far, const File& file);

private:
    [[nodiscard]] File classify(const std::string& filename) const;

    std::string tree_;
    std::string project_;
    std::string standard_;
    std::string package_;
    std::unordered_map<std::string, File> known_;
};

}  // namespace pyext::audit
