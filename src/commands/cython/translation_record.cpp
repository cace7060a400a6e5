#include "commands/cython/translation_record.hpp"

#include <algorithm>

#include "os/file_search.hpp"
#include "os/path.hpp"

namespace pyext::commands {
namespace {

constexpr std::string_view record_file_name = "result";

std::string numbered_output(const std::string& folder, std::size_t index) {
    return path::join(folder, "output-" + std::to_string(index));
}

}  // namespace

TranslationRecord::TranslationRecord(std::shared_ptr<const exec::Context> context,
                                     std::string folder, const os::Descriptor& channel)
    : context_(std::move(context)),
      folder_(std::move(folder)),
      channel_(&channel),
      snapshot_(context_, digests_) {}

std::string TranslationRecord::full_name(const std::string& path) const {
    return path::normalize(context_->resolve(path));
}

void TranslationRecord::begin(const TranslationRequest& request) {
    written_.clear();
    ever_written_.clear();
    channel_->write_all(TranslationKey(request, *context_).digest);
}

void TranslationRecord::note(exec::DependencyKind kind, const std::string& path) {
    if (!path::is_within(path, folder_) && !dependencies_.contains({kind, path})) {
        dependencies_[{kind, path}] = snapshot_.inspect(kind, path);
    }
}

std::string TranslationRecord::locate(const std::string& path, bool is_written) {
    const std::string name = full_name(path);
    if (is_written && !written_.contains(name)) {
        written_[name] = path::join(folder_, std::to_string(files_made_++));
        ever_written_.insert(name);
    }
    const auto found = written_.find(name);
    return found == written_.end() ? path : found->second;
}

bool TranslationRecord::move(const std::string& from, const std::string& to) {
    const auto moved = written_.extract(full_name(from));
    if (moved) {
        written_[full_name(to)] = moved.mapped();
        ever_written_.insert(full_name(to));
    }
    return !moved.empty();
}

/// A path that climbs out of the project differs with its depth, and if the project's folder is
/// itself a package, its name is part of the modules'.
bool TranslationRecord::names_its_place(const exec::Result& result) const {
    const std::string own_package = path::join(context_->directory, "__init__.");
    return os::file_mentions(result.outputs[1].file, {"../"}) ||
           std::ranges::any_of(result.dependencies, [&](const exec::Dependency& dependency) {
               return !dependency.value.empty() &&
                      full_name(dependency.subject).starts_with(own_package);
           });
}

void TranslationRecord::finish(const std::string& c_file, std::string output, std::string errors) {
    exec::Result result{.output_text = std::move(output), .error_text = std::move(errors)};
    exec::InputSnapshot now = snapshot_.renewed();
    for (const auto& [subject, dependency] : dependencies_) {
        // Cython looks at an old output only to replace it; but an old page turns annotation on.
        if (ever_written_.contains(full_name(dependency.subject)) &&
            !dependency.subject.ends_with(".html")) {
            continue;
        }
        if (dependency.kind == exec::DependencyKind::content &&
            snapshot_.status(dependency.subject) != now.status(dependency.subject)) {
            return;
        }
        result.dependencies.push_back(dependency);
    }
    Strings names = {full_name(c_file)};
    if (now.first_broken(result.dependencies) || !written_.contains(names.front())) {
        return;
    }
    for (const auto& [name, file] : written_) {
        if (name != names.front()) {
            names.push_back(name);
        }
    }
    os::write_file(numbered_output(folder_, 0), encode_output_names(names, now.prefixes()));
    for (std::size_t index = 0; index <= names.size(); ++index) {
        if (index != 0) {
            os::rename(written_.at(names[index - 1]), numbered_output(folder_, index));
        }
        result.outputs.push_back(store::Blob::of(numbered_output(folder_, index)));
    }
    if (names_its_place(result)) {
        result.dependencies.push_back(now.inspect(exec::DependencyKind::place));
    } else {
        result.pin_if_placed(now);
    }
    os::write_file(path::join(folder_, record_file_name),
                   exec::encode_entry({}, result, now.prefixes()));
}

std::optional<exec::Result> TranslationRecord::collect(const std::string& folder,
                                                       const exec::PrefixMap& prefixes) {
    auto result = exec::decode_entry(
        {}, os::read_regular_file(path::join(folder, record_file_name)), prefixes);
    for (std::size_t index = 0; result && index < result->outputs.size(); ++index) {
        result->outputs[index].file = numbered_output(folder, index);
    }
    return result;
}

}  // namespace pyext::commands
