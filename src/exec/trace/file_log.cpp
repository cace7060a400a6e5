#include "exec/trace/file_log.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>

#include "os/path.hpp"

namespace pyext::exec {
namespace {

os::FileStatus recorded_status(const preload::LogRecord& record) {
    os::FileType type = record.mode == 0 ? os::FileType::missing : os::FileType::other;
    if (S_ISREG(record.mode)) {
        type = os::FileType::regular;
    } else if (S_ISDIR(record.mode)) {
        type = os::FileType::directory;
    }
    return {type,         record.mode & 07777U, record.file_size, record.device,
            record.inode, record.modified_ns,   record.changed_ns};
}

}  // namespace

FileLog::FileLog(const std::string& directory, const std::string& redirect_folder)
    : memory_("pyext file log", preload::log_capacity),
      header_(static_cast<preload::LogHeader*>(memory_.data())) {
    const os::FileStatus folder = os::status(directory);
    header_->used = sizeof(preload::LogHeader);
    header_->directory_device = folder.device;
    header_->directory_inode = folder.inode;
    redirect_folder.copy(header_->redirects.data(), header_->redirects.size() - 1);
}

void FileLog::intercept_compilers(const Strings& launcher, const std::string& output) {
    const std::string words = text::join(launcher, std::string(1, '\0'));
    if (words.size() + 2 <= header_->launcher.size()) {
        words.copy(header_->launcher.data(), words.size());
        path::basename(output).copy(header_->output_name.data(), header_->output_name.size() - 1);
    }
}

void FileLog::attach(os::Launch& launch, const std::string& library) const {
    os::Environment& variables = *launch.environment;
    const os::Descriptor& file = memory_.file();
    variables[ipc::file_log_variable] = fmt::format("{} {} {}", file.get(), os::status(file).inode,
                                                    os::descriptor_path(file.get()));
    std::string& preloads = variables["LD_PRELOAD"];
    preloads = preloads.empty() ? library : library + ":" + preloads;
    launch.inherited.push_back(file.get());
    ++launches_;
}

std::vector<FileLog::Entry> FileLog::entries() const {
    std::uint64_t start = 0;
    return entries_from(start);
}

std::vector<FileLog::Entry> FileLog::entries_from(std::uint64_t& place) const {
    std::vector<Entry> entries;
    const char* const bytes = reinterpret_cast<const char*>(header_);
    const std::uint64_t used = __atomic_load_n(&header_->used, __ATOMIC_ACQUIRE);
    const std::uint64_t end = std::min(used, preload::log_capacity);
    std::uint64_t offset = std::max<std::uint64_t>(place, sizeof(preload::LogHeader));
    while (offset + sizeof(preload::LogRecord) < end) {
        const auto& record = *reinterpret_cast<const preload::LogRecord*>(bytes + offset);
        const std::uint32_t size = __atomic_load_n(&record.size, __ATOMIC_ACQUIRE);
        if (size <= sizeof record || size % 8 != 0 || offset + size > end) {
            break;
        }
        const std::string_view texts(bytes + offset + sizeof record, size - sizeof record);
        const std::string_view subject = texts.substr(0, texts.find('\0'));
        const std::string_view rest = texts.substr(std::min(subject.size() + 1, texts.size()));
        const bool is_start = record.operation == preload::Operation::started;
        // Read as a byte, since a damaged record need not hold a valid bool.
        const bool is_fresh = *reinterpret_cast<const unsigned char*>(&record.is_fresh) != 0;
        entries.push_back({record.operation, record.answer, is_fresh,
                           is_start ? static_cast<std::uint32_t>(offset) : record.program, subject,
                           rest.substr(0, rest.find('\0')), recorded_status(record)});
        offset += size;
    }
    place = offset;
    if (offset != used) {
        entries.push_back({preload::Operation::lost, {}, false, 0, {}, {}, {}});
    }
    return entries;
}

}  // namespace pyext::exec
