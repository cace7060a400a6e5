#include "toolchain/invocation.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "os/path.hpp"
#include "toolchain/flag_table.hpp"
#include "toolchain/nvcc/options.hpp"

namespace pyext::toolchain {
namespace {

bool has_suffix_among(std::string_view path, std::initializer_list<std::string_view> suffixes) {
    return std::ranges::any_of(suffixes, [&](auto suffix) { return path.ends_with(suffix); });
}

/// Other languages may write files beside the object, as Fortran does for its modules.
bool is_understood_source(std::string_view path) {
    return is_cxx_source(path) || has_suffix_among(path, {".c", ".m", ".mm", ".s", ".S", ".sx"});
}

bool is_device_source(std::string_view path) {
    return has_suffix_among(path, {".cu", ".hip", ".sycl"});
}

bool is_any_source(std::string_view path) {
    return is_understood_source(path) || is_device_source(path) ||
           has_suffix_among(text::lower(path), {".f", ".for", ".f77", ".f90", ".f95", ".f03",
                                                ".f08", ".i", ".ii", ".cppm", ".ixx"});
}

bool is_linker_input(std::string_view path) { return has_suffix_among(path, {".o", ".a", ".so"}); }

class ArgvReader {
public:
    explicit ArgvReader(const Strings& argv) : argv_(argv) {}

    Invocation read() && {
        const auto ends_program = [](const std::string& word) {
            return word.starts_with('-') || word.starts_with('@') || is_any_source(word) ||
                   is_linker_input(word);
        };
        index_ = static_cast<std::size_t>(
            std::find_if(argv_.begin() + 1, argv_.end(), ends_program) - argv_.begin());
        result_.program_words = index_;
        for (std::size_t word = 0; word < index_; ++word) {
            if (argv_[word] == "nvcc" || argv_[word].ends_with("/nvcc")) {
                return analyse_nvcc(argv_, word + 1);
            }
        }
        for (; index_ < argv_.size(); ++index_) {
            read_word(argv_[index_]);
        }
        if (has_output_ && !is_other_mode_) {
            is_compile_only_ ? conclude_compile() : conclude_link();
        }
        return std::move(result_);
    }

private:
    void read_word(const std::string& word) {
        if (word.starts_with('@')) {
            result_.refuse(word);
            return;
        }
        if (!word.starts_with('-')) {
            result_.inputs.push_back(index_);
            return;
        }
        const Flag flag = find_flag(word);
        ValuePlace value{index_, flag.name.size()};
        if (flag.form == FlagForm::separate ||
            (flag.form == FlagForm::either && word == flag.name)) {
            if (index_ + 1 == argv_.size()) {
                result_.refuse(word);
                return;
            }
            value = {++index_, 0};
        }
        apply(flag.role, word, value);
    }

    void apply(FlagRole role, const std::string& word, ValuePlace value) {
        is_compile_only_ |= role == FlagRole::compile_only;
        is_other_mode_ |= role == FlagRole::other_mode;
        result_.writes_dependencies |= role == FlagRole::dependencies;
        result_.names_dependency_target |= role == FlagRole::dependency_target;
        result_.has_opaque_output |= role == FlagRole::opaque_output;
        has_modules_ |= role == FlagRole::modules;
        result_.targets_host_processor |= role == FlagRole::host_processor;
        if (role == FlagRole::debug || role == FlagRole::no_debug) {
            result_.has_debug_information = role == FlagRole::debug;
        } else if (role == FlagRole::output && !has_output_) {
            has_output_ = true;
            result_.output = value;
        } else if (role == FlagRole::dependency_file && !result_.dependency_file) {
            result_.dependency_file = value;
        } else if (role == FlagRole::search_path) {
            result_.path_words.push_back(value.word);
        } else if (role == FlagRole::prefix_map) {
            result_.mapped_folders.emplace_back(text::rpartition(value.read(argv_), "=").before);
        } else if (role == FlagRole::passed_on) {
            read_tool_flags(word, value);
        } else if (role == FlagRole::language) {
            read_language(word, value.read(argv_));
        } else if (role == FlagRole::records_command) {
            result_.unsupported_by_clang = word;
        } else if (role == FlagRole::unsupported || role == FlagRole::modules ||
                   role == FlagRole::output || role == FlagRole::dependency_file) {
            result_.refuse(word);
        }
    }

    void read_language(const std::string& word, const std::string& language) {
        // Clang's precompiled headers hold the times of their inputs.
        if (text::is_among(language, {"c-header", "c++-header"})) {
            result_.unsupported_by_clang = word + " " + language;
            makes_header_ = true;
        } else if (!text::is_among(language, {"c", "c++", "objective-c", "objective-c++",
                                              "assembler", "assembler-with-cpp", "none"})) {
            other_language_ = language;
            result_.refuse(word + " " + language);
        }
    }

    void read_tool_flags(const std::string& word, ValuePlace value) {
        constexpr std::string_view rules_flag = "--dependency-file";
        const std::string flags = value.read(argv_);
        result_.has_opaque_output |= text::contains(flags, "compress-debug-sections");
        const Strings pieces = text::split(flags, ",");
        for (const std::string& piece : pieces) {
            const bool names_rules = piece.starts_with(std::string(rules_flag) + "=");
            if (std::exchange(awaits_linker_rules_, piece == rules_flag) || names_rules) {
                // The name must end the word, to be replaced there.
                if (linker_rules_ || &piece != &pieces.back()) {
                    result_.refuse(word);
                }
                linker_rules_ = {value.word,
                                 value.offset + (names_rules ? rules_flag.size() + 1 : 0)};
            } else if (!awaits_linker_rules_ && !is_known_tool_word(piece)) {
                result_.refuse(word);
            }
            value.offset += piece.size() + 1;
        }
    }

    void conclude_compile() {
        auto& inputs = result_.inputs;
        const auto source = std::ranges::find_if(
            inputs, [&](std::size_t word) { return is_any_source(argv_[word]); });
        if (source == inputs.end() && inputs.size() != 1) {
            return;
        }
        result_.kind = Invocation::Kind::compile;
        if (source != inputs.end()) {
            std::iter_swap(inputs.begin(), source);
        }
        const std::string& file = argv_[inputs.front()];
        result_.is_c_family = is_understood_source(file) && other_language_.empty();
        const bool is_for_device =
            is_device_source(file) || text::is_among(other_language_, {"cu", "cuda", "hip"});
        result_.is_independent =
            (result_.is_c_family || is_for_device) && !has_modules_ && !makes_header_;
        if (inputs.size() > 1 || !is_understood_source(file)) {
            result_.refuse(argv_[inputs.back()]);
        }
    }

    void conclude_link() {
        const auto program_end = argv_.begin() + static_cast<std::ptrdiff_t>(result_.program_words);
        const bool is_compiler = std::any_of(
            argv_.begin(), program_end,
            [](const std::string& word) { return program_role(word) == ProgramRole::toolchain; });
        if (result_.inputs.empty() || !(is_compiler || text::is_among("-shared", argv_))) {
            return;
        }
        result_.kind = Invocation::Kind::link;
        for (const std::size_t word : result_.inputs) {
            if (is_any_source(argv_[word])) {
                result_.refuse(argv_[word]);
            }
        }
        // Only a compile heeds the driver's own flags for this.
        result_.writes_dependencies = linker_rules_.has_value();
        result_.names_dependency_target = false;
        result_.dependency_file = linker_rules_;
    }

    const Strings& argv_;
    Invocation result_;
    std::size_t index_ = 0;
    bool has_output_ = false;
    bool is_compile_only_ = false;
    bool is_other_mode_ = false;
    bool has_modules_ = false;
    bool makes_header_ = false;
    std::string other_language_;
    bool awaits_linker_rules_ = false;
    std::optional<ValuePlace> linker_rules_;
};

}  // namespace

Invocation analyse(const Strings& argv) {
    return argv.empty() ? Invocation{} : ArgvReader(argv).read();
}

bool is_cxx_source(std::string_view path) {
    return has_suffix_among(path, {".cc", ".cpp", ".cxx", ".c++", ".cp", ".C", ".CPP"});
}

bool needs_response_file(const Strings& argv) {
    // Linux never allows more than 6 MiB, whatever it reports. The other half is left for the
    // environment and for the driver's additions.
    const auto limit = static_cast<std::size_t>(std::min(::sysconf(_SC_ARG_MAX), 6L << 20U)) / 2;
    std::size_t size = 0;
    for (const std::string& word : argv) {
        size += word.size() + 1 + sizeof(char*);
    }
    return size > limit;
}

std::string response_file_text(const Strings& words) {
    std::string content;
    for (const std::string& word : words) {
        content += '"' + text::replace(text::replace(word, "\\", "\\\\"), "\"", "\\\"") + "\"\n";
    }
    return content;
}

}  // namespace pyext::toolchain
