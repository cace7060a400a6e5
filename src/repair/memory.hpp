#pragma once

#include <string>
#include <vector>

#include "os/environment.hpp"
#include "os/text.hpp"
#include "repair/table.hpp"

namespace pyext::repair {

/// What earlier builds of a project have needed, kept in the cache so that the next does not fail
/// first. With no cache folder, nothing is remembered.
class Memory {
public:
    static constexpr const char* name_in_cache = "repairs-v1";

    /// A project is known by its scripts' content, wherever it is unpacked.
    Memory(const std::string& cache, const std::string& project, const std::string& python);

    /// With other packages on `import_path`, other tools or other flags, it might build as it is.
    [[nodiscard]] std::vector<Applied> recall(const Strings& import_path,
                                              const os::Environment& variables) const;
    void remember(const std::vector<Applied>& repairs, const Strings& import_path,
                  const os::Environment& variables) const;

    /// The requirements that a front end has been asked for, in case a repair needs them.
    [[nodiscard]] std::vector<Applied> foreseen() const;
    void set_foreseen(const std::vector<Applied>& requirements) const;

private:
    [[nodiscard]] std::vector<Applied> read(const std::string& name) const;
    void write(const std::string& name, const std::vector<Applied>& repairs) const;

    std::string folder_;
};

}  // namespace pyext::repair
