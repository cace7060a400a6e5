#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <set>
#include <string>

#include "audit/recording/message.hpp"
#include "os/sha256.hpp"

namespace pyext::audit {

/// What a path held when the build used it.
enum class Provenance : std::uint8_t { elsewhere, missing, made, shipped };

/// A message, or an event in the form of one.
struct Fact : Message {
    bool is_from_kernel = false;
    Provenance provenance = Provenance::elsewhere;
    std::string program{};    ///< The base name of the one that acted, or for `run`, that is run.
    std::string directory{};  ///< For `run`.
    bool is_binary = false;   ///< For `run` of a file that is the project's or the build's.
    bool is_nested = false;   ///< For `run`: a tool started it, for its own ends.
    bool is_engines = false;  ///< For `run`: a job of pyext's, perhaps only a guess.
};

/// All that an audit has learnt, in the order of events.
class Recording {
public:
    [[nodiscard]] const std::deque<Fact>& all(Kind kind) const {
        return facts_.at(static_cast<std::size_t>(kind));
    }
    [[nodiscard]] bool has(Kind kind) const { return !all(kind).empty(); }

    /// Null if it is known already, or if the record is full. The pointer stays valid.
    Fact* add(Fact fact);
    [[nodiscard]] bool is_full() const;

    /// The last values of a `property`.
    [[nodiscard]] Strings property(std::string_view name) const;
    /// The project's line of that number, if its file was quoted.
    [[nodiscard]] std::string source_line(const Place& place) const;

private:
    std::array<std::deque<Fact>, static_cast<std::size_t>(Kind::count)> facts_;
    std::set<os::Digest> known_;
    mutable std::map<std::string, Strings> lines_;
    std::size_t bytes_ = 0;
};

}  // namespace pyext::audit
