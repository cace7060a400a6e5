#include "exec/trace/private_run.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "exec/command/tuning.hpp"
#include "exec/schedule/out_of_memory.hpp"
#include "exec/trace/in_place_record.hpp"
#include "exec/trace/observation.hpp"
#include "exec/trace/tool_reader.hpp"
#include "os/error.hpp"
#include "os/file_search.hpp"
#include "os/path.hpp"
#include "toolchain/flag_table.hpp"
#include "toolchain/shared_opening.hpp"

namespace pyext::exec {
namespace {

/// Holds what the command does not make, so that whatever else appears is an output.
constexpr std::string_view own_folder_name = ".pyext";
constexpr std::string_view opening_folder_alias = "/precompiled";

void make_link(const std::string& target, const std::string& link) {
    if (::symlink(target.c_str(), link.c_str()) != 0) {
        throw Error::system("cannot create the link", link);
    }
}

std::string as_make_target(const std::string& path) {
    return text::replace(text::replace(text::replace(path, " ", "\\ "), "#", "\\#"), "$", "$$");
}

/// Under `#pragma once`, GCC takes any file with the content of a precompiled one for that one.
bool has_twins(const std::vector<Dependency>& precompiled, const std::vector<Dependency>& later,
               InputSnapshot& snapshot) {
    return std::ranges::any_of(later, [&](const Dependency& read) {
        return read.kind == DependencyKind::content &&
               std::ranges::any_of(precompiled, [&](const Dependency& other) {
                   return other.kind == read.kind && other.value == read.value &&
                          snapshot.status(other.subject).inode !=
                              snapshot.status(read.subject).inode;
               });
    });
}

bool is_archiver(const std::string& program) {
    const std::string name = path::basename(program);
    return name == "ar" || name.ends_with("-ar");
}

}  // namespace

PrivateRun::PrivateRun(const ParsedCommand& command, const std::string& parent,
                       const Redirects& redirects)
    : command_(command),
      argv_(command.argv),
      folder_(parent),
      own_(path::join(folder_.path(), own_folder_name)),
      output_(path::join(folder_.path(), path::basename(command.output()))),
      rules_(path::without_extension(output_) + ".d"),
      logger_(tracer_path(command.context(), own_)),
      log_(command.context().directory,
           redirects.empty() && !command.replaces_opening() ? "" : own_) {
    if (!redirects.empty() || !command.opening.empty()) {
        os::make_directories(own_);
    }
    for (const auto& [object, file] : redirects) {
        make_link(file, path::join(own_, preload::redirect_name(object).data()));
    }
}

void PrivateRun::make_speculative() {
    is_speculative_ = true;
    log_.forbid_scripts();
    os::make_directories(own_);
}

void PrivateRun::use_driver(Driver driver) {
    driver_ = std::move(driver);
    os::make_directories(own_);
}

std::string PrivateRun::write_opening(std::string_view code) {
    const std::string header = path::join(own_, opening_name);
    os::write_file(header, code);
    extra_words_.push_back("-ffile-prefix-map=" + own_ + "=" + std::string(opening_folder_alias));
    return header;
}

std::string PrivateRun::replace_source(std::string_view code) {
    std::string file = path::join(own_, preload::redirect_name(command_.source()).data());
    os::remove_tree(file);
    os::write_file(file, code);
    return file;
}

void PrivateRun::make_header() {
    makes_header_ = true;
    if (command_.replaces_opening()) {
        replace_source(command_.opening);
    } else {
        argv_[command_.invocation.inputs.front()] = write_opening(command_.opening);
    }
}

void PrivateRun::use_header(const Precompiled& header, const InputSnapshot& snapshot) {
    if (command_.replaces_opening()) {
        const std::string source = snapshot.locate(command_.source());
        const os::FileStatus status = os::status(source);
        const auto rest =
            toolchain::without_opening(os::read_regular_file(source), command_.opening);
        if (!rest) {
            return;
        }
        // For `__TIMESTAMP__`.
        const timespec time{.tv_sec = status.modified_ns / preload::nanoseconds_per_second};
        ::utimensat(AT_FDCWD, replace_source(*rest).c_str(), std::array{time, time}.data(), 0);
        source_status_ = status;
    }
    header_ = header;
    // GCC reads the text if it refuses the header. From there, includes would lead elsewhere.
    const std::string opening = write_opening(source_status_ ? "#error\n" : command_.opening);
    make_link(header.file, opening + ".gch");
    extend(extra_words_, {"-fpch-deps", "-include", opening});
}

void PrivateRun::complete_argv(const InputSnapshot& snapshot) {
    const toolchain::Invocation& invocation = command_.invocation;
    invocation.output.write(argv_, output_);
    if (invocation.dependency_file) {
        invocation.dependency_file->write(argv_, rules_);
    }
    extend(argv_, extra_words_);
    if (command_.is_compile() && !makes_header_) {
        extend(argv_, tuning_flags(command_, snapshot.locate(command_.source())));
    }
}

os::Launch PrivateRun::launch() const {
    os::Launch launch{argv_, command_.context().directory, command_.context().environment};
    if (is_speculative_) {
        (*launch.environment)["TMPDIR"] = own_;
    }
    if (slots_ != nullptr) {
        slots_->offer_to(launch);
    }
    // A launcher may start a server, which must not inherit the logger.
    if (!command_.has_own_cache) {
        log_.attach(launch, logger_);
    }
    return launch;
}

std::string PrivateRun::without_traces(const std::string& text) const {
    std::string cleaned = text::replace(text, output_, command_.output());
    // The loader's complaint when a tool is of another word size than the logger.
    for (std::size_t at = cleaned.find(logger_); at != std::string::npos;
         at = cleaned.find(logger_)) {
        const std::size_t start = cleaned.rfind('\n', at) + 1;
        cleaned.erase(start, std::min(cleaned.find('\n', at), cleaned.size() - 1) + 1 - start);
    }
    // A precompiled header remembers the private folder in which it was made, perhaps long ago.
    const std::string opening = path::join("/", own_folder_name, opening_name);
    for (std::size_t at = cleaned.find(opening); at != std::string::npos;
         at = cleaned.find(opening)) {
        const std::size_t start = cleaned.find('/', cleaned.find_last_of(" \n", at) + 1);
        cleaned.replace(start, at + 1 + own_folder_name.size() - start, opening_folder_alias);
    }
    return cleaned;
}

Why PrivateRun::collect_outputs(Result& result) const {
    for (const os::DirectoryEntry& entry : os::list_directory(folder_.path())) {
        if (entry.name != own_folder_name && entry.name != path::basename(output_) &&
            !(command_.invocation.writes_dependencies && entry.name == path::basename(rules_))) {
            return {Reason::extra_output, entry.name};
        }
    }
    const os::FileStatus status = os::status(output_);
    if (status.type != os::FileType::regular) {
        return {Reason::special_file, command_.output()};
    }
    if (!makes_header_ && os::file_mentions(output_, {folder_.path()})) {
        return {Reason::names_its_output};
    }
    result.outputs = {store::Blob::of(output_)};
    if (command_.invocation.writes_dependencies) {
        result.dependency_rules =
            text::replace(os::read_file_if_present(rules_).value_or(""), as_make_target(output_),
                          as_make_target(command_.output()));
        // Some linkers do not escape names.
        result.dependency_rules =
            text::replace(result.dependency_rules, output_, command_.output());
    }
    return status.size == 0 ? Why{Reason::special_file, command_.output()} : Why{};
}

TracedRun PrivateRun::run(const Key& key, const InputSnapshot& snapshot, Cancel& cancel) {
    complete_argv(snapshot);
    DriverJob job{command_, snapshot, argv_, output_, rules_, own_, logger_, log_, is_speculative_};
    ToolReader tools(log_, snapshot);
    TracedRun traced{
        .process = driver_ ? driver_(job, cancel)
                           : run_command(launch(), command_, cancel, [&] { tools.look(); }),
        .reused_parts = std::move(job.reused_parts)};
    Result& result = traced.result;
    result.output_text = traced.process.output = without_traces(traced.process.output);
    result.error_text = traced.process.errors = without_traces(traced.process.errors);
    // Only the source as it is can say what is wrong; and GCC may have refused the header.
    traced.may_blame_header =
        header_ && traced.process.status != 0 && !lacked_memory(traced.process) &&
        (command_.replaces_opening() || text::contains(traced.process.errors, "PCH"));
    traced.doubt = traced.process.status == 0 ? collect_outputs(result) : Why{Reason::guess_failed};
    if (!traced.doubt) {
        traced.doubt = command_.has_own_cache ? Why{Reason::launcher} : key.doubt;
    }
    if (traced.doubt) {
        return traced;
    }
    InputSnapshot now = snapshot.renewed();
    const FileAccesses traced_accesses = accesses(now);
    Observation seen = observe(traced_accesses, command_, key.inputs, now);
    seen.doubt = seen.doubt ? seen.doubt : job.doubt;
    if (seen.doubt && has_traced_inputs(traced_accesses, command_)) {
        traced.seen = seen_dependencies(traced_accesses, command_, now);
    }
    traced.doubt = std::move(seen.doubt);
    result.dependencies = std::move(seen.dependencies);
    for (Dependency& dependency : job.dependencies) {
        if (std::ranges::count(result.dependencies, dependency) == 0) {
            result.dependencies.push_back(std::move(dependency));
        }
    }
    if (header_) {
        add_header_dependencies(traced, now);
    }
    if (!makes_header_) {
        result.pin_if_placed(now);
    }
    return traced;
}

/// The compiler does not open the headers that it takes from a precompiled one.
void PrivateRun::add_header_dependencies(TracedRun& traced, InputSnapshot& snapshot) const {
    if (const Why broken = snapshot.first_broken(header_->dependencies); broken && !traced.doubt) {
        traced.doubt = {Reason::changed_while_running, broken.detail};
    }
    Result& result = traced.result;
    if (has_twins(header_->dependencies, result.dependencies, snapshot)) {
        traced.process.status = 1;
        traced.may_blame_header = true;
        traced.doubt = {Reason::guess_failed};
    }
    std::ranges::copy(header_->dependencies, std::back_inserter(result.dependencies));
    std::string& rules = result.dependency_rules;
    for (std::size_t at = rules.find(opening_name); at != std::string::npos;
         at = rules.find(opening_name)) {
        const std::size_t start = rules.find_last_of(" \n", at) + 1;
        rules.erase(start, rules.find_first_of(" \n", at) - start);
    }
}

FileAccesses PrivateRun::accesses(const InputSnapshot& snapshot) const {
    FileAccesses found(log_, [&](const std::string& file) { return snapshot.kind_of(file); });
    found.forget({folder_.path(), logger_});
    if (makes_header_) {
        found.uses.erase(command_.source());
    } else if (source_status_ && found.uses.contains(command_.source())) {
        found.uses.at(command_.source()).status = *source_status_;
    }
    return found;
}

Why PrivateRun::first_outdated(InputSnapshot& snapshot) const {
    return accesses(snapshot).first_outdated(snapshot);
}

std::string tracer_path(const Context& context, const std::string& folder) {
    std::string library = path::join(context.package_folder, logger_name);
    if (library.find_first_of(" :$") == std::string::npos) {
        return library;
    }
    os::make_directories(folder);
    make_link(library, path::join(folder, logger_name));
    return path::join(folder, logger_name);
}

ProcessResult run_command(os::Launch launch, const ParsedCommand& command, Cancel& cancel,
                          const std::function<void()>& meanwhile) {
    const bool is_toolchain = command.is_compile() || command.is_link();
    std::optional<os::TemporaryDirectory> folder;
    Strings& argv = launch.argv;
    if (toolchain::needs_response_file(argv) && (is_toolchain || is_archiver(argv.front()))) {
        const std::string file =
            path::join(folder.emplace(command.context().temporary_directory()).path(), "arguments");
        const std::size_t kept = is_toolchain ? command.invocation.program_words : 2;
        const auto rest = argv.begin() + static_cast<std::ptrdiff_t>(kept);
        os::write_file(file, toolchain::response_file_text({rest, argv.end()}));
        argv.erase(rest, argv.end());
        argv.push_back("@" + file);
    }
    launch.inherits_all = command.context().passes_descriptors;
    const Streams captured = command.context().has_colours ? Streams::coloured : Streams::captured;
    return run_child(std::move(launch), is_toolchain ? captured : Streams::inherited, cancel,
                     meanwhile);
}

}  // namespace pyext::exec
