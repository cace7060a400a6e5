// The low-level calls, for the reasons in sha256.cpp.
#define OPENSSL_SUPPRESS_DEPRECATED
#include "os/sha1.hpp"

#include <openssl/sha.h>

#include <array>

#include "os/shared_library.hpp"

namespace pyext::os {

std::string sha1(std::string_view bytes) {
    SHA_CTX state;
    std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
    PYEXT_LIBRARY_FUNCTION(PYEXT_LIBCRYPTO_SONAME, SHA1_Init)(&state);
    PYEXT_LIBRARY_FUNCTION(PYEXT_LIBCRYPTO_SONAME, SHA1_Update)(&state, bytes.data(), bytes.size());
    PYEXT_LIBRARY_FUNCTION(PYEXT_LIBCRYPTO_SONAME, SHA1_Final)(digest.data(), &state);
    return {digest.begin(), digest.end()};
}

bool hashes_with_shared_library() { return sizeof(PYEXT_LIBCRYPTO_SONAME) > 1; }

}  // namespace pyext::os
