cmake_minimum_required(VERSION 3.25...4.0)
project(pyext VERSION 0.2.0 LANGUAGES C CXX)

option(PYEXT_TESTS "Build the GoogleTest cases" OFF)
option(PYEXT_BENCHMARKS "Build the Google Benchmark cases" OFF)
option(PYEXT_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
option(PYEXT_PORTABLE "Need only glibc, and share one engine among the Pythons; see scripts/package" OFF)
option(PYEXT_WERROR "Treat warnings as errors" OFF)
set(PYEXT_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")
set(PYEXT_MORE_PYTHONS "" CACHE STRING "Further interpreters to build an engine for")
set(PYEXT_BACKPORTS_DIR "" CACHE PATH "A folder with the backports that pyproject.toml lists, unless Python has them")
set(PYEXT_VENDOR_DIR "" CACHE PATH "A folder with packaging, wheel and tomli, for installs without pip")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(CompilerSettings)
include(Dependencies)
include(Layers)
include(PythonPackage)

# A folder sees only the folders that it names, which must be listed before it.
pyext_layer(os LIBRARIES pyext::boost_filesystem pyext::crypto pyext::deflate pyext::elf Threads::Threads
  ${CMAKE_DL_LIBS})
pyext_layer(settings USES os)
pyext_layer(store USES os settings LIBRARIES pyext::xxhash pyext::deflate pyext::curl pyext::sodium)
pyext_layer(ipc USES os store)
pyext_layer(standards USES os)
pyext_layer(project USES os settings standards LIBRARIES pyext::toml)
pyext_layer(toolchain USES os)
pyext_layer(exec USES os settings store ipc toolchain LIBRARIES pyext::json)
pyext_layer(archive USES os settings store LIBRARIES pyext::deflate pyext::z pyext::zip pyext::archive)
pyext_layer(commands USES os store standards project toolchain exec archive
  LIBRARIES pyext::boost_filesystem pyext::json)
pyext_layer(check USES os standards archive commands)
pyext_layer(repair USES os ipc standards project toolchain exec check)
pyext_layer(sandbox USES os settings store standards toolchain exec commands LIBRARIES pyext::seccomp)
pyext_layer(interpreters USES os settings store)
pyext_layer(sources USES os settings store standards project archive interpreters)
pyext_layer(driver USES os settings store ipc standards project toolchain exec archive commands check repair
  sandbox interpreters sources)
pyext_layer(audit USES os standards project toolchain archive repair sandbox interpreters sources driver
  LIBRARIES pyext::json pyext::zip)
pyext_layer(port USES os settings store standards toolchain archive repair sandbox interpreters sources driver audit
  LIBRARIES pyext::json)
pyext_layer(release USES os settings store ipc standards project toolchain archive commands check repair sandbox
  interpreters sources driver LIBRARIES pyext::json)
pyext_layer(cli USES os settings store driver audit port release EXCEPT "/(main|[a-z_]+_command)\\.cpp$")

include(Preloads)

target_compile_definitions(pyext_interpreters PUBLIC PYEXT_MULTIARCH="${CMAKE_SYSTEM_PROCESSOR}-linux-gnu")

# Subcommands register themselves, so they cannot come from a static library.
pyext_sources(launcher_sources src/cli)
list(FILTER launcher_sources INCLUDE REGEX "/(main|[a-z_]+_command)\\.cpp$")
add_executable(pyext ${launcher_sources})
target_link_libraries(pyext PRIVATE pyext_cli pyext::json)
set_target_properties(pyext PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
install(TARGETS pyext DESTINATION "${PYEXT_INSTALL_BINDIR}")

set(PYEXT_ENGINE_LAYERS pyext_audit)
foreach(python IN LISTS Python_EXECUTABLE PYEXT_MORE_PYTHONS)
  pyext_engine("${python}")
endforeach()
if(PYEXT_PORTABLE)
  include(SharedEngine)
endif()

include(Manual)
include(Checks)
