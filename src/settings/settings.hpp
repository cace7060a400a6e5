#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "os/environment.hpp"
#include "os/text.hpp"

namespace pyext::settings {

/// On or off. It also knows whether anybody has said so, since a default may depend on the build.
class Flag {
public:
    Flag& operator=(bool is_on) {
        given_ = is_on;
        return *this;
    }
    operator bool() const { return given_.value_or(false); }  // NOLINT(*-explicit-*): it is one.
    [[nodiscard]] bool is_given() const { return given_.has_value(); }
    bool operator==(const Flag&) const = default;

private:
    std::optional<bool> given_;
};

/// The values of these are in the order of the words in their option's row.
enum class Host : std::uint8_t { embedded, imported };
enum class SandboxBackend : std::uint8_t { namespaces, landlock };

/// `--name`, or `--name=WORD`.
template <typename Word>
struct Choice : Flag {
    using Flag::operator=;
    std::optional<Word> word;
    bool operator==(const Choice&) const = default;
};

/// pyext's own options, for one run or one hook. They are read once and passed on, since a script
/// may change its variables at will. table.hpp has their names and their help.
struct Settings {
    Settings() = default;
    /// From `variables`, of which an empty one is unset. What is `given` wins, or for a repeatable
    /// option is added. Throws `ErrorKind::usage` for an invalid value.
    explicit Settings(const os::Environment& variables, const Settings& given = {});

    std::optional<std::string> python;
    std::optional<std::string> installer;
    Choice<Host> host;
    std::optional<unsigned> jobs;
    std::optional<unsigned> job_memory;  ///< In MB.
    Flag no_cache;
    std::optional<std::string> cache_dir;  ///< As it was given; see `cache_directory`.
    std::optional<unsigned> cache_size;    ///< In MB.
    std::optional<std::string> remote_cache;
    Flag remote_cache_write;
    std::optional<std::string> remote_cache_signing_key;
    std::optional<std::string> remote_cache_public_key;
    Flag explain;
    std::optional<std::string> trace;
    std::optional<std::string> compile_commands;
    Flag portable_paths;
    Flag isolated;
    Flag repair;
    Flag no_repair;
    Flag no_pch;
    Flag fast;
    Flag rebuild;
    std::optional<std::string> launcher;
    std::optional<unsigned> compression_level;
    Choice<SandboxBackend> sandbox;
    std::optional<std::string> project_root;
    Strings allow_read;
    Strings allow_write;
    Strings allow_env;
    Flag allow_network;
    std::optional<std::chrono::seconds> max_time;
    std::optional<std::uint64_t> max_memory;  ///< In bytes.
    std::optional<unsigned> max_processes;
    std::optional<std::uint64_t> max_output;  ///< In bytes.

    /// `cache_dir`, else `pyext` in the user's cache folder; nothing if there is no home.
    [[nodiscard]] std::optional<std::string> cache_directory() const {
        return cache_dir ? cache_dir : usual_cache_directory_;
    }
    /// What gives a child these settings.
    [[nodiscard]] os::Environment variables() const;

    bool operator==(const Settings&) const = default;

private:
    std::optional<std::string> usual_cache_directory_;
};

}  // namespace pyext::settings
