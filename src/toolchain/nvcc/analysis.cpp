#include <algorithm>

#include "os/path.hpp"
#include "toolchain/flag_table.hpp"
#include "toolchain/nvcc/options.hpp"
#include "toolchain/shell.hpp"

namespace pyext::toolchain {
namespace {

bool is_nvcc_source(const std::string& file) {
    return is_cxx_source(file) || file.ends_with(".cu") || file.ends_with(".c");
}

class NvccReader {
public:
    NvccReader(const Strings& argv, std::size_t program_words)
        : argv_(argv), result_{.program_words = program_words, .is_nvcc = true} {}

    Invocation read() && {
        for (const NvccOption& option : read_nvcc_options(argv_, result_.program_words)) {
            apply(option, argv_[option.word], option.value.read(argv_));
        }
        read_host_flags();
        if (has_output_ && !is_other_mode_ && !result_.inputs.empty()) {
            is_compile_only_ ? conclude_compile() : conclude_link();
        }
        return std::move(result_);
    }

private:
    void apply(const NvccOption& option, const std::string& word, const std::string& value) {
        const NvccRole role = option.role;
        is_compile_only_ |= role == NvccRole::compile_only;
        is_other_mode_ |= role == NvccRole::other_mode;
        is_for_device_ |= role == NvccRole::language && value == "cu";
        result_.has_opaque_output |= role == NvccRole::device_debug;
        result_.names_dependency_target |= role == NvccRole::dependency_target;
        result_.writes_dependencies |=
            role == NvccRole::all_dependencies || role == NvccRole::user_dependencies;
        if (role == NvccRole::input) {
            result_.inputs.push_back(option.word);
        } else if (role == NvccRole::output && !has_output_) {
            has_output_ = true;
            result_.output = option.value;
        } else if (role == NvccRole::dependency_file && !result_.dependency_file) {
            result_.dependency_file = option.value;
        } else if (role == NvccRole::search_path) {
            result_.path_words.push_back(option.value.word);
        } else if (role == NvccRole::unknown) {
            host_flags_.push_back(word);
        } else if (role == NvccRole::host_flags || role == NvccRole::linker_flags) {
            add_host_flags(value, role == NvccRole::linker_flags ? "-Wl," : "");
        } else if (role == NvccRole::architecture && value == "native") {
            result_.refuse("-arch=native");
        } else if (role == NvccRole::unsupported || role == NvccRole::options_file ||
                   role == NvccRole::output || role == NvccRole::dependency_file) {
            result_.refuse(word);
        }
    }

    /// nvcc splits the list at commas that are not escaped, and hands the items to a shell.
    void add_host_flags(const std::string& list, const std::string& prefix) {
        constexpr std::string_view kept_comma = "\1";
        const std::string line = text::replace(text::replace(list, "\\,", kept_comma), ",", " ");
        const auto words = shell_arguments(text::replace(line, kept_comma, ","));
        if (!words) {
            result_.refuse(list);
        }
        for (const std::string& word : words.value_or(Strings())) {
            host_flags_.push_back(prefix + word);
        }
    }

    void read_host_flags() {
        Strings argv = {"c++", "-c", "a.cpp", "-o", "a.o"};
        extend(argv, host_flags_);
        const Invocation host = analyse(argv);
        if (host.kind != Invocation::Kind::compile || host.writes_dependencies) {
            result_.refuse(text::join(host_flags_, " "));
        }
        result_.refuse(host.unsupported);
        result_.mapped_folders = host.mapped_folders;
        result_.has_opaque_output |= host.has_opaque_output;
        result_.targets_host_processor = host.targets_host_processor;
    }

    void conclude_compile() {
        result_.kind = Invocation::Kind::compile;
        result_.is_independent = true;
        // nvcc names symbols after the source's whole path, so its folder counts in the same way.
        result_.has_debug_information = true;
        const std::string& last = argv_[result_.inputs.back()];
        if (result_.inputs.size() > 1 || !(is_for_device_ || is_nvcc_source(last))) {
            result_.refuse(last);
        }
    }

    void conclude_link() {
        result_.kind = Invocation::Kind::link;
        for (const std::size_t word : result_.inputs) {
            if (is_for_device_ || is_nvcc_source(argv_[word]) || result_.writes_dependencies) {
                result_.refuse(argv_[word]);
            }
        }
    }

    const Strings& argv_;
    Invocation result_;
    Strings host_flags_;
    bool has_output_ = false;
    bool is_compile_only_ = false;
    bool is_other_mode_ = false;
    bool is_for_device_ = false;
};

}  // namespace

Invocation analyse_nvcc(const Strings& argv, std::size_t program_words) {
    return NvccReader(argv, program_words).read();
}

}  // namespace pyext::toolchain
