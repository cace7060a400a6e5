#include "archive/libzip.hpp"

#include <array>
#include <cstring>
#include <new>

namespace pyext::archive {

const Libzip& Libzip::get() {
    static const Libzip loaded;
    return loaded;
}

zip_source_t* ZipSource::make_handle() {
    zip_source_t* const handle = Libzip::get().source_function_create(&dispatch, this, nullptr);
    if (handle == nullptr) {
        throw std::bad_alloc();
    }
    return handle;
}

zip_int64_t ZipSource::dispatch(void* self, void* data, zip_uint64_t length,
                                zip_source_cmd_t command) noexcept {
    if (command == ZIP_SOURCE_FREE) {
        return 0;
    }
    if (command == ZIP_SOURCE_ERROR) {
        constexpr auto codes = std::to_array({ZIP_ER_INTERNAL, 0});
        std::memcpy(data, codes.data(), sizeof codes);
        return sizeof codes;
    }
    auto* const source = static_cast<ZipSource*>(self);
    try {
        return source->respond(command, data, length);
    } catch (...) {
        if (!*source->failure_) {
            *source->failure_ = std::current_exception();
        }
        return -1;
    }
}

}  // namespace pyext::archive
