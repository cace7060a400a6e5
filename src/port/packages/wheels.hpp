#pragma once

#include <cstdint>
#include <map>

#include "port/packages/catalog.hpp"
#include "port/packages/trial_build.hpp"

namespace pyext::port {

/// Whether a release can be installed on the target, and how.
struct Availability {
    enum class Kind : std::uint8_t {
        wheel,
        builds,
        builds_with_repair,
        cannot_build,
        not_tried,     ///< Its sdist is large, and a later release has a wheel.
        other_python,  ///< By its Requires-Python.
        not_found,
    };

    Kind kind = Kind::not_found;
    std::string cause{};  ///< Why it cannot be installed, as a clause with the release as subject.
    Strings repairs{};
    std::string built{};  ///< The wheel that pyext has made or fetched.

    [[nodiscard]] bool is_usable() const { return kind <= Kind::builds_with_repair; }
};

/// How large a source may be for a trial build.
enum class Effort : std::uint8_t { for_pin, for_candidate, unlimited };

/// Builds, in the sandbox, the releases that have no wheel.
class Wheels {
public:
    using Releases = std::vector<std::pair<std::string, const Release*>>;

    Wheels(Context& context, Catalog& catalog, bool builds_all)
        : context_(context), catalog_(catalog), builds_all_(builds_all) {}

    /// Builds several at once. A null release is one that the index lacks.
    void prepare(const Releases& releases, Effort effort);
    [[nodiscard]] const Availability& of(const std::string& package, const Release* release,
                                         Effort effort);
    /// Null if it has not been looked at.
    [[nodiscard]] const Availability* known(const std::string& package,
                                            const Release* release) const;
    /// The wheel that has been built of that release; else empty.
    [[nodiscard]] std::string built_for(const std::string& package, const Release* release) const;
    [[nodiscard]] Availability of_source(const sources::Target& target);

    /// Those that hold the releases built so far.
    [[nodiscard]] const std::set<std::string>& folders() const { return folders_; }

private:
    struct Job {
        std::string label;
        TrialSource source;
        Strings key{};  ///< Empty for a folder, which is built each time.
        std::string version{};
        Availability result{};
    };

    [[nodiscard]] std::optional<Availability> without_building(const std::string& package,
                                                               const Release* release,
                                                               Effort effort);
    [[nodiscard]] Job job_for(const std::string& label, const TrialSource& source);
    [[nodiscard]] std::string kept_copy_of(const std::string& wheel);
    [[nodiscard]] bool recall(Job& job);
    void run(std::vector<Job>& jobs);
    void collect(Job& job, const std::string& folder);

    Context& context_;
    Catalog& catalog_;
    bool builds_all_;
    std::map<std::string, Availability> known_;
    std::set<std::string> folders_;
};

}  // namespace pyext::port
