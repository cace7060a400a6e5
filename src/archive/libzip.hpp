#pragma once

#include <zip.h>

#include <exception>
#include <utility>

#include "os/shared_library.hpp"

namespace pyext::archive {

/// The functions of libzip that are used here. A shared one is loaded only when an archive is
/// opened, because it brings the system's libcrypto, which must not get in before the script's
/// `ssl`.
struct Libzip {
    static const Libzip& get();

// NOLINTBEGIN(bugprone-macro-parentheses): it declares a member.
#define PYEXT_ZIP_FUNCTION(name) \
    decltype(zip_##name)* name = PYEXT_LIBRARY_FUNCTION(PYEXT_LIBZIP_SONAME, zip_##name)

    PYEXT_ZIP_FUNCTION(close);
    PYEXT_ZIP_FUNCTION(discard);
    PYEXT_ZIP_FUNCTION(fclose);
    PYEXT_ZIP_FUNCTION(file_add);
    PYEXT_ZIP_FUNCTION(file_set_external_attributes);
    PYEXT_ZIP_FUNCTION(fopen_index);
    PYEXT_ZIP_FUNCTION(fread);
    PYEXT_ZIP_FUNCTION(open);
    PYEXT_ZIP_FUNCTION(open_from_source);
    PYEXT_ZIP_FUNCTION(set_file_compression);
    PYEXT_ZIP_FUNCTION(source_free);
    PYEXT_ZIP_FUNCTION(source_function_create);
    PYEXT_ZIP_FUNCTION(stat_index);
    PYEXT_ZIP_FUNCTION(strerror);

#undef PYEXT_ZIP_FUNCTION
    // NOLINTEND(bugprone-macro-parentheses)
};

/// An object that libzip calls back. Exceptions cannot pass through libzip, so the first one is
/// kept in `failure`, for whoever called libzip to rethrow.
class ZipSource {
public:
    explicit ZipSource(std::exception_ptr& failure) : failure_(&failure) {}
    ZipSource(const ZipSource&) = delete;
    ZipSource& operator=(const ZipSource&) = delete;
    virtual ~ZipSource() = default;

    /// A new handle, which must not outlive this object.
    [[nodiscard]] zip_source_t* make_handle();

protected:
    /// As a `zip_source_callback`. Errors and freeing have been dealt with.
    virtual zip_int64_t respond(zip_source_cmd_t command, void* data, zip_uint64_t length) = 0;

private:
    static zip_int64_t dispatch(void* self, void* data, zip_uint64_t length,
                                zip_source_cmd_t command) noexcept;

    std::exception_ptr* failure_;
};

}  // namespace pyext::archive
