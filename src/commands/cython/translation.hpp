#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "exec/executor.hpp"

/// A translation is one run of Cython on one source. Its result is stored like a compile's; the
/// first output is a list that names the others.
namespace pyext::commands {

/// All that decides a translation besides the files that it reads, as `NAME=VALUE` lines.
struct TranslationRequest {
    std::string source{};
    Strings settings{};
    /// Settings that only say where files are, and so may follow the project to another folder.
    Strings places{};
};

/// The context in which translations are looked up and kept. The project's folder is always left
/// out of their keys, since no flag is needed to keep it out of the output.
[[nodiscard]] std::shared_ptr<const exec::Context> translation_context(exec::Context context);

struct TranslationKey {
    TranslationKey(const TranslationRequest& request, const exec::Context& context);

    Strings lines;
    std::string digest;
};

[[nodiscard]] std::string encode_output_names(const Strings& names,
                                              const exec::PrefixMap& prefixes);
/// The absolute names of the outputs of `result` from the second on; nothing if they are damaged.
[[nodiscard]] std::optional<Strings> output_names(const exec::Result& result,
                                                  const exec::PrefixMap& prefixes);

/// Stands for the content of the files directly inside `folders`.
[[nodiscard]] std::string fingerprint_of_folders(const Strings& folders,
                                                 exec::InputSnapshot& snapshot);

/// Who asks for a translation.
enum class Requester : std::uint8_t {
    build_ext,  ///< Cython's, for a source that reached it untranslated.
    cythonize,  ///< A call of the script's own.
    compiler,   ///< Cython's command or its compiler's API, whose output pyext does not claim.
};

/// For whom pyext wrote this file; nothing if it did not, or somebody has touched it since. The
/// sign is a part of the file's digest in the last six digits of its time: that outlasts `build/`
/// and the cache, and is lost in an sdist, a checkout or an editor.
[[nodiscard]] std::optional<Requester> requester_of(const std::string& path);

struct TranslationOutput {
    Strings files{};
    std::string output{};
    std::string errors{};
};

/// What the store can do for one request.
class Translation {
public:
    Translation(const TranslationRequest& request, std::shared_ptr<const exec::Context> context,
                exec::Executor& executor);

    [[nodiscard]] const std::string& source() const { return source_; }
    [[nodiscard]] const std::string& key() const { return key_.digest; }

    /// Whether the files in the tree are what the request would give.
    [[nodiscard]] bool is_current() const;
    /// Writes a stored result into the tree and reports the step. Gives nothing if none is right,
    /// or if it would overwrite a file that Cython refuses to.
    [[nodiscard]] std::optional<TranslationOutput> deliver(Requester requester) const;

private:
    void report() const;

    std::shared_ptr<const exec::Context> context_;
    exec::Executor* executor_;
    std::string source_;       ///< Absolute.
    std::string output_stem_;  ///< The C file's absolute name, without its suffix.
    TranslationKey key_;
};

}  // namespace pyext::commands
