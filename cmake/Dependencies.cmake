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

# Debian's static libraries are position-independent enough for an executable, but not for a module.
function(pyext_link_by_target name in_executables in_modules)
  set_property(TARGET pyext::${name} PROPERTY INTERFACE_LINK_LIBRARIES
    "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${in_executables},${in_modules}>")
endfunction()

# Static where the distribution allows: each shared library costs start-up time, and could
# displace a copy that the user's Python needs.
pyext_late_dependency(crypto openssl/sha.h libcrypto.a crypto)
pyext_late_dependency(zip zip.h zip)
pyext_late_dependency(archive archive.h archive)
pyext_late_dependency(sodium sodium.h sodium)
pyext_dependency(boost_filesystem boost/filesystem.hpp libboost_filesystem.a boost_filesystem)
pyext_dependency(elf gelf.h libelf.a elf)
pyext_dependency(deflate libdeflate.h libdeflate.a deflate)
pyext_dependency(z zlib.h libz.a z)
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
  pyext_link_by_target(z "${PYEXT_z_LIBRARY}" ZLIB::ZLIB)

  # Boost's soname has its full version, so it displaces no other. Without a PLT, the calls are bound
  # when the module is loaded, and not later to a Boost that a script has loaded meanwhile.
  find_library(PYEXT_shared_boost_filesystem_LIBRARY boost_filesystem REQUIRED)
  pyext_link_by_target(boost_filesystem
    "${PYEXT_boost_filesystem_LIBRARY}" "${PYEXT_shared_boost_filesystem_LIBRARY}")
  target_compile_options(pyext::boost_filesystem INTERFACE -fno-plt)

  add_library(pyext_late_libelf STATIC cmake/late_libelf.cpp)
  target_include_directories(pyext_late_libelf SYSTEM PRIVATE "${PYEXT_elf_INCLUDE}")
  target_link_libraries(pyext_late_libelf PRIVATE pyext_os)
  # Debian 13's libelf.a lacks some of its own functions.
  include(CheckLibraryExists)
  if(PYEXT_elf_LIBRARY MATCHES "\\.a$")
    check_library_exists("${PYEXT_elf_LIBRARY}" elf_begin "" PYEXT_HAS_STATIC_LIBELF)
  endif()
  pyext_link_by_target(elf
    "$<IF:$<BOOL:${PYEXT_HAS_STATIC_LIBELF}>,${PYEXT_elf_LIBRARY},pyext_late_libelf>" pyext_late_libelf)
endif()

# Only pybind11's headers are used: one build serves several Pythons, and none is linked.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c "import pybind11; print(pybind11.get_include())"
  OUTPUT_VARIABLE pybind11_hint OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
file(GLOB pybind11_in_tools "$ENV{HOME}/.cache/pyext-dev/tools/lib/*/site-packages/pybind11/include")
# native_enum.h came with pybind11 3.
pyext_find_header(PYEXT_pybind11_INCLUDE pybind11/native_enum.h HINTS "${pybind11_hint}" ${pybind11_in_tools})
