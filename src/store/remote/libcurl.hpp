#pragma once

#include <curl/curl.h>

#include "os/shared_library.hpp"

namespace pyext::store {

/// The calls that are used of libcurl, which is opened only when a URL needs it.
struct Libcurl {
    os::SharedLibrary library{"libcurl.so.4"};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name.
#define PYEXT_CURL_CALL(name) \
    decltype(::curl_##name)* name = library.function<decltype(::curl_##name)>("curl_" #name)
    // NOLINTEND(bugprone-macro-parentheses)
    PYEXT_CURL_CALL(global_init);
    PYEXT_CURL_CALL(easy_init);
    PYEXT_CURL_CALL(easy_setopt);
    PYEXT_CURL_CALL(easy_getinfo);
    PYEXT_CURL_CALL(easy_strerror);
    PYEXT_CURL_CALL(easy_cleanup);
    PYEXT_CURL_CALL(slist_append);
    PYEXT_CURL_CALL(slist_free_all);
    PYEXT_CURL_CALL(multi_init);
    PYEXT_CURL_CALL(multi_setopt);
    PYEXT_CURL_CALL(multi_add_handle);
    PYEXT_CURL_CALL(multi_remove_handle);
    PYEXT_CURL_CALL(multi_perform);
    PYEXT_CURL_CALL(multi_wait);
    PYEXT_CURL_CALL(multi_info_read);
    PYEXT_CURL_CALL(multi_cleanup);
#undef PYEXT_CURL_CALL
};

}  // namespace pyext::store
