set(missing_hint "Run scripts/setup, or install the packages listed in scripts/debian-packages.txt.")

find_package(Threads REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)

function(pyext_find_header variable header)
  find_path(${variable} ${header} ${ARGN})
  if(NOT ${variable})
    message(FATAL_ERROR "${header} was not found. ${missing_hint}")
  endif()
endfunction()

# Defines pyext::NAME from a header and, unless it is header-only, the first library found.
function(pyext_dependency name header)
  pyext_find_header(PYEXT_${name}_INCLUDE ${header})
  add_library(pyext::${name} INTERFACE IMPORTED)
  target_include_directories(pyext::${name} INTERFACE "${PYEXT_${name}_INCLUDE}")
  if(ARGN)
    find_library(PYEXT_${name}_LIBRARY NAMES ${ARGN} REQUIRED)
    target_link_libraries(pyext::${name} INTERFACE "${PYEXT_${name}_LIBRARY}")
  endif()
endfunction()

# The same for a library that is linked only if it is static. A shared one is opened when it is first
# needed, under the name that it has here: PYEXT_LIBNAME_SONAME, which is otherwise empty.
function(pyext_late_dependency name header)
  pyext_dependency(${name} ${header} ${ARGN})
  file(REAL_PATH "${PYEXT_${name}_LIBRARY}" library)
  string(REGEX MATCH "lib${name}\\.so\\.[0-9]+" soname "${library}")
  string(TOUPPER "PYEXT_LIB${name}_SONAME" macro)
  target_compile_definitions(pyext::${name} INTERFACE ${macro}="${soname}")
  if(soname)
    set_property(TARGET pyext::${name} PROPERTY INTERFACE_LINK_LIBRARIES "")
  endif()
endfunction()

# Static where the distribution allows: each shared library costs start-up time, and could
# displace a copy that the user's Python needs.
pyext_late_dependency(crypto openssl/sha.h libcrypto.a crypto)
pyext_late_dependency(zip zip.h zip)
pyext_late_dependency(archive archive.h archive)
pyext_dependency(deflate libdeflate.h libdeflate.a deflate)
pyext_dependency(seccomp seccomp.h libseccomp.a seccomp)
pyext_dependency(curl curl/curl.h)
pyext_dependency(toml toml++/toml.h)
pyext_dependency(json nlohmann/json.hpp)
pyext_dependency(xxhash xxhash.h)
find_package(ZLIB REQUIRED)

if(PYEXT_PORTABLE)
  target_link_libraries(pyext::zip INTERFACE ${ZLIB_LIBRARIES})
  find_library(PYEXT_bz2_LIBRARY bz2 REQUIRED)
  find_library(PYEXT_lzma_LIBRARY lzma REQUIRED)
  target_link_libraries(pyext::archive INTERFACE ${ZLIB_LIBRARIES} ${PYEXT_bz2_LIBRARY} ${PYEXT_lzma_LIBRARY})
  add_library(fmt::fmt INTERFACE IMPORTED)
  target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
else()
  find_package(fmt 9 REQUIRED)
endif()

# Only pybind11's headers are used: one build serves several Pythons, and none is linked.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c "import pybind11; print(pybind11.get_include())"
  OUTPUT_VARIABLE pybind11_hint OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(GLOB pybind11_in_tools "$ENV{HOME}/.cache/pyext-dev/tools/lib/*/site-packages/pybind11/include")
# native_enum.h came with pybind11 3.
pyext_find_header(PYEXT_pybind11_INCLUDE pybind11/native_enum.h HINTS "${pybind11_hint}" ${pybind11_in_tools})
