# The library that pyext preloads into compilers. It must load into any of them, so it has no C++
# runtime and none of this build's sanitizers.

pyext_sources(logger_sources src/preload)
add_library(pyext_trace MODULE ${logger_sources})
pyext_expose_headers(pyext_trace PRIVATE preload)
set_target_properties(pyext_trace PROPERTIES
  COMPILE_OPTIONS "-O2;-Wall;-Wextra;-fno-exceptions;-fno-rtti;-U_FORTIFY_SOURCE;-U_GLIBCXX_ASSERTIONS"
  LINK_OPTIONS "LINKER:--as-needed;LINKER:--no-undefined"
  LINKER_LANGUAGE C
  LIBRARY_OUTPUT_DIRECTORY "${PYEXT_PACKAGE_DIR}")
target_link_libraries(pyext_trace PRIVATE ${CMAKE_DL_LIBS})
install(TARGETS pyext_trace DESTINATION "${PYEXT_INSTALL_PACKAGE}")

pyext_expose_headers(pyext_exec PUBLIC preload)
add_dependencies(pyext_exec pyext_trace)

# Unoptimised, hashing a compiler takes longer than running it.
set_source_files_properties(src/store/digest.cpp PROPERTIES COMPILE_OPTIONS -O2)
