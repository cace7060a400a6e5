#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "commands/cython/translation.hpp"

namespace pyext::commands {

/// A worker's account of one translation: what it took from the tree, and what it would have
/// written there. It shares no lock with the process that the worker was forked from.
class TranslationRecord {
public:
    /// Outputs go into `folder`, and the key into `channel`, which must outlive this.
    TranslationRecord(std::shared_ptr<const exec::Context> context, std::string folder,
                      const os::Descriptor& channel);

    /// The translation itself starts. What came before it only prepared the request.
    void begin(const TranslationRequest& request);
    /// Call it before the path is looked at.
    void note(exec::DependencyKind kind, const std::string& path);
    /// Where to open `path`: a private file if it is being written or has been.
    [[nodiscard]] std::string locate(const std::string& path, bool is_written);
    /// False unless `from` has been written.
    [[nodiscard]] bool move(const std::string& from, const std::string& to);
    /// Leaves the result in the folder, unless an input changed meanwhile.
    void finish(const std::string& c_file, std::string output, std::string errors);

    /// What a worker left in `folder`, if it finished.
    [[nodiscard]] static std::optional<exec::Result> collect(const std::string& folder,
                                                             const exec::PrefixMap& prefixes);

private:
    [[nodiscard]] std::string full_name(const std::string& path) const;
    [[nodiscard]] bool names_its_place(const exec::Result& result) const;

    std::shared_ptr<const exec::Context> context_;
    std::string folder_;
    const os::Descriptor* channel_;
    exec::DigestCache digests_;
    exec::InputSnapshot snapshot_;
    std::map<std::pair<exec::DependencyKind, std::string>, exec::Dependency> dependencies_;
    std::map<std::string, std::string> written_;  ///< Private files, by the name they stand for.
    std::set<std::string> ever_written_;
    std::size_t files_made_ = 0;
};

}  // namespace pyext::commands
