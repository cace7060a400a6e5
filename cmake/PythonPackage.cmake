# Lays the `pyext` package out in the build tree the way it is installed: as links, or for a release
# as copies, which a sandbox can show with one mount.

set(PYEXT_PACKAGE_DIR "${PROJECT_BINARY_DIR}/lib/pyext")
if(SKBUILD)
  set(PYEXT_INSTALL_BINDIR "${SKBUILD_SCRIPTS_DIR}")
  set(PYEXT_INSTALL_PACKAGE pyext)
else()
  set(PYEXT_INSTALL_BINDIR bin)
  set(PYEXT_INSTALL_PACKAGE lib/pyext)
endif()

function(pyext_stage from to)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}/${from}" "${PROJECT_SOURCE_DIR}/${from}/*")
  list(FILTER files EXCLUDE REGEX "__pycache__")
  foreach(file IN LISTS files)
    cmake_path(GET file PARENT_PATH folder)
    file(MAKE_DIRECTORY "${PYEXT_PACKAGE_DIR}/${to}/${folder}")
    cmake_path(SET place NORMALIZE "${PYEXT_PACKAGE_DIR}/${to}/${file}")
    if(CMAKE_BUILD_TYPE STREQUAL Release)
      configure_file("${from}/${file}" "${place}" COPYONLY)
    else()
      file(CREATE_LINK "${PROJECT_SOURCE_DIR}/${from}/${file}" "${place}" SYMBOLIC)
    endif()
    list(REMOVE_ITEM left_over "${place}")
    set_property(GLOBAL APPEND PROPERTY PYEXT_PYTHON_SOURCES "${place}")
    install(FILES "${from}/${file}" DESTINATION "${PYEXT_INSTALL_PACKAGE}/${to}/${folder}")
  endforeach()
  set(left_over "${left_over}" PARENT_SCOPE)
endfunction()

file(GLOB_RECURSE left_over "${PYEXT_PACKAGE_DIR}/*")
list(FILTER left_over EXCLUDE REGEX "/(__pycache__/.*|_backports/.*|[^/]*\\.so|_modules\\.cpython-[^/]*)$")
foreach(link IN LISTS left_over)
  if(IS_SYMLINK "${link}")
    file(REMOVE "${link}")
  endif()
endforeach()
pyext_stage(pyshim/pyext .)
pyext_stage(pyshim/pyext/_startup _on_demand)
pyext_stage(pyshim/setuptools _shim/setuptools)
pyext_stage(pyshim/distutils _shim/distutils)
pyext_stage(pyshim/_distutils_hack _shim/_distutils_hack)
# Not .dist-info: scikit-build-core silently leaves any folder so named out of the wheel.
pyext_stage(pyshim/metadata _shim/setuptools-84.0.0.egg-info)
pyext_stage(pyshim/fallback _fallback)
pyext_stage(compat/legacy _shim)
pyext_stage(compat/adapters adapters)
pyext_stage(compat/repairs repairs)
pyext_stage(compat/c_api _c_api)
if(left_over)
  file(REMOVE ${left_over})
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pyproject.toml)
execute_process(
  COMMAND "${Python_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/cmake/backports.py" "${PROJECT_SOURCE_DIR}"
    "${PYEXT_PACKAGE_DIR}/_backports" ${PYEXT_BACKPORTS_DIR} "$ENV{HOME}/.cache/pyext-dev/layers/backports"
  COMMAND_ERROR_IS_FATAL ANY)
install(DIRECTORY "${PYEXT_PACKAGE_DIR}/_backports" DESTINATION "${PYEXT_INSTALL_PACKAGE}"
  PATTERN __pycache__ EXCLUDE)

if(PYEXT_VENDOR_DIR)
  file(CREATE_LINK "${PYEXT_VENDOR_DIR}" "${PYEXT_PACKAGE_DIR}/_vendor" SYMBOLIC)
  install(DIRECTORY "${PYEXT_VENDOR_DIR}/" DESTINATION "${PYEXT_INSTALL_PACKAGE}/_vendor")
endif()

# The engine module for one interpreter. It links no libpython: the host provides those symbols.
function(pyext_engine python)
  execute_process(
    COMMAND "${python}" -c "import sysconfig as s; print(s.get_path('include'), s.get_path('platinclude'), s.get_config_var('EXT_SUFFIX'), sep=';', end='')"
    OUTPUT_VARIABLE facts COMMAND_ERROR_IS_FATAL ANY)
  list(POP_BACK facts suffix)
  string(REGEX MATCH "[0-9]+[a-z]*" tag "${suffix}")
  if(TARGET engine_${tag})
    return()
  endif()
  list(GET facts 0 headers)
  if(NOT EXISTS "${headers}/Python.h")
    message(FATAL_ERROR "${python} has no Python.h. Install its headers (python3-dev on Debian).")
  endif()

  pyext_sources(sources src/python)
  add_library(bindings_${tag} OBJECT ${sources})
  pyext_expose_headers(bindings_${tag} PRIVATE python)
  target_include_directories(bindings_${tag} SYSTEM PRIVATE ${facts} "${PYEXT_pybind11_INCLUDE}")
  target_link_libraries(bindings_${tag} PUBLIC ${PYEXT_ENGINE_LAYERS})
  set_property(TARGET bindings_${tag} PROPERTY CXX_VISIBILITY_PRESET hidden)
  # Bindings only convert, and optimising pybind11's templates is most of their compile time.
  target_compile_options(bindings_${tag} PRIVATE $<$<CONFIG:Release>:-Og>)

  add_library(engine_${tag} MODULE)
  set_property(GLOBAL APPEND PROPERTY PYEXT_ENGINE_TAGS ${tag})
  if(NOT PYEXT_PORTABLE)
    target_link_libraries(engine_${tag} PRIVATE bindings_${tag})
  endif()
  set(exports "${PROJECT_SOURCE_DIR}/src/python/exports.map")
  target_link_options(engine_${tag} PRIVATE "LINKER:--version-script=${exports}")
  set_target_properties(engine_${tag} PROPERTIES
    PREFIX "" OUTPUT_NAME _engine SUFFIX "${suffix}" LINK_DEPENDS "${exports}"
    LIBRARY_OUTPUT_DIRECTORY "${PYEXT_PACKAGE_DIR}")
  add_dependencies(pyext engine_${tag})
  install(TARGETS engine_${tag} DESTINATION "${PYEXT_INSTALL_PACKAGE}")

  # Other builds read the sources, so that an edit takes effect at once.
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    string(REGEX MATCH "[0-9]+" release "${tag}")
  endif()
  # A free-threaded Python reads the same byte code.
  if(release AND NOT TARGET modules_${release})
    set(modules "${PYEXT_PACKAGE_DIR}/_modules.cpython-${release}")
    set(precompile "${PROJECT_SOURCE_DIR}/cmake/precompile.py")
    get_property(python_sources GLOBAL PROPERTY PYEXT_PYTHON_SOURCES)
    add_custom_command(OUTPUT "${modules}"
      COMMAND "${python}" "${precompile}" "${PYEXT_PACKAGE_DIR}" "${modules}"
      DEPENDS "${precompile}" ${python_sources})
    add_custom_target(modules_${release} DEPENDS "${modules}")
    add_dependencies(pyext modules_${release})
    install(FILES "${modules}" DESTINATION "${PYEXT_INSTALL_PACKAGE}")
  endif()
  if(NOT SKBUILD)
    install(CODE "execute_process(COMMAND \"${python}\" -m compileall -q \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${PYEXT_INSTALL_PACKAGE}\")")
  endif()
endfunction()
