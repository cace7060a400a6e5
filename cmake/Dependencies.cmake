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

# Static where the distribution allows: each shared library costs start-up time, and could
# displace a copy that the user's Python needs.
pyext_dependency(crypto openssl/sha.h libcrypto.a)
pyext_dependency(deflate libdeflate.h libdeflate.a deflate)
pyext_dependency(seccomp seccomp.h libseccomp.a seccomp)
pyext_dependency(curl curl/curl.h)
pyext_dependency(toml toml++/toml.h)
pyext_dependency(json nlohmann/json.hpp)
pyext_dependency(xxhash xxhash.h)

# libzip and libarchive are opened at run time, under the names that they have here.
add_library(pyext::late_libraries INTERFACE IMPORTED)
foreach(name zip archive)
  pyext_dependency(${name} ${name}.h ${name})
  file(REAL_PATH "${PYEXT_${name}_LIBRARY}" real_library)
  string(REGEX MATCH "lib${name}\\.so\\.[0-9]+" soname "${real_library}")
  string(TOUPPER "PYEXT_LIB${name}_SONAME" macro)
  target_compile_definitions(pyext::late_libraries INTERFACE ${macro}="${soname}")
  target_include_directories(pyext::late_libraries INTERFACE "${PYEXT_${name}_INCLUDE}")
endforeach()

find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS filesystem)
find_package(fmt 9 REQUIRED)
find_package(ZLIB REQUIRED)

# Only pybind11's headers are used: one build serves several Pythons, and none is linked.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c "import pybind11; print(pybind11.get_include())"
  OUTPUT_VARIABLE pybind11_hint OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(GLOB pybind11_in_tools "$ENV{HOME}/.cache/pyext-dev/tools/lib/*/site-packages/pybind11/include")
# native_enum.h came with pybind11 3.
pyext_find_header(PYEXT_pybind11_INCLUDE pybind11/native_enum.h HINTS "${pybind11_hint}" ${pybind11_in_tools})
