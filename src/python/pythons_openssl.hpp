#pragma once

namespace pyext::python {

/// Loads the standard module `name` as a mere library, and with it the OpenSSL that this Python was
/// built for. libzip and libcurl bring the system's, which must not get in first.
void load_pythons_openssl(const char* name);

}  // namespace pyext::python
