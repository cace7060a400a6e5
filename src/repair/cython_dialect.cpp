#include "repair/cython_dialect.hpp"

#include <algorithm>

#include "os/files.hpp"
#include "os/path.hpp"
#include "repair/cython_output.hpp"
#include "repair/project_files.hpp"
#include "repair/requirements.hpp"

namespace pyext::repair {
namespace {

CythonDialect declared_dialect(const ipc::Record& attempt) {
    for (const standards::Requirement& requirement : declared_for_build(attempt, "Cython")) {
        if (excludes_cython_3(requirement.str())) {
            return CythonDialect::before_3;
        }
        if (std::ranges::any_of(requirement.specifier.clauses(), [](const auto& clause) {
                return clause.operand().starts_with('3') && !clause.contains("0.29.37");
            })) {
            return CythonDialect::since_3;
        }
    }
    return CythonDialect::unknown;
}

bool is_from_cython_0(const std::string& file) {
    return cython_version_of(file).value_or("").starts_with("0.");
}

CythonDialect shipped_dialect(const ipc::Record& attempt) {
    const Strings files = project_files(attempt.project, is_c_file);
    if (std::ranges::any_of(files, is_from_cython_0)) {
        return CythonDialect::before_3;
    }
    // A Cython of today may have made a file, in this attempt or in an earlier build.
    if (std::ranges::any_of(files, [&](const std::string& file) {
            return cython_version_of(file).value_or("").starts_with("3.0.") &&
                   os::status(file).changed_ns < attempt.start_ns;
        })) {
        return CythonDialect::since_3;
    }
    // setuptools has written a later version since 2021, and no such placeholder since 2022.
    const std::string metadata =
        text::tidy_text(os::read_regular_file(path::join(attempt.project, "PKG-INFO")));
    return metadata.starts_with("Metadata-Version: 1.") ||
                   text::contains(text::partition(metadata, "\n\n").before, "\nPlatform: UNKNOWN")
               ? CythonDialect::before_3
               : CythonDialect::unknown;
}

}  // namespace

CythonDialect note_cython_dialect(const ipc::Record& attempt) {
    const std::vector<Evidence> so_far = evidence_in(attempt.journal.read());
    if (std::ranges::count(so_far, Evidence::Kind::old_cython, &Evidence::kind) != 0) {
        return CythonDialect::before_3;
    }
    const CythonDialect declared = declared_dialect(attempt);
    const CythonDialect dialect =
        declared == CythonDialect::unknown ? shipped_dialect(attempt) : declared;
    if (dialect == CythonDialect::before_3) {
        Evidence{Evidence::Kind::old_cython}.add_to(attempt.journal);
    }
    return dialect;
}

void note_replaced_cython_output(const ipc::Record& attempt, const std::string& source) {
    const std::string stem = path::without_extension(source);
    if (is_from_cython_0(stem + ".c") || is_from_cython_0(stem + ".cpp")) {
        note_cython_dialect(attempt);
    }
}

bool is_cython_a_guess(const ipc::Record& attempt, const std::vector<Applied>& applied,
                       const std::string& source) {
    const auto is_from_cython_3 = [&](const char* suffix) {
        const std::string file = path::without_extension(source) + suffix;
        return cython_version_of(file).value_or("").starts_with("3.") &&
               os::status(file).changed_ns < attempt.start_ns;
    };
    return std::ranges::count(applied, Applied{Id::requirement, "Cython"}) != 0 &&
           !is_from_cython_3(".c") && !is_from_cython_3(".cpp") &&
           note_cython_dialect(attempt) == CythonDialect::unknown;
}

Evidence unknown_dialect(const std::string& error, const std::string& difference) {
    const Strings lines = {
        "no repair is safe: nothing shows whether this was written for Cython 0.29 or for 3.0",
        text::printable(error), "The two would differ in: " + difference + ".",
        "Add Cython<3 or Cython>=3 to build-system.requires in pyproject.toml, and build again.",
        "Or install the right Cython, and build without isolation."};
    return {.kind = Evidence::Kind::beyond_repair, .text = text::join(lines, "\n")};
}

}  // namespace pyext::repair
