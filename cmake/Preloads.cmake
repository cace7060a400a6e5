# The libraries that pyext preloads into other programs. They must load into any of them, so they have
# no C++ runtime and none of this build's sanitizers.

function(pyext_preload target folder)
  pyext_sources(sources src/${folder})
  add_library(${target} MODULE ${sources})
  foreach(visible IN ITEMS ipc preload takeover)
    pyext_expose_headers(${target} PRIVATE ${visible})
  endforeach()
  set_target_properties(${target} PROPERTIES
    COMPILE_OPTIONS "-O2;-Wall;-Wextra;-fno-exceptions;-fno-rtti;-U_FORTIFY_SOURCE;-U_GLIBCXX_ASSERTIONS"
    LINK_OPTIONS "LINKER:--as-needed;LINKER:--no-undefined"
    LINKER_LANGUAGE C
    CXX_VISIBILITY_PRESET hidden
    LIBRARY_OUTPUT_DIRECTORY "${PYEXT_PACKAGE_DIR}")
  target_link_libraries(${target} PRIVATE ${CMAKE_DL_LIBS})
  install(TARGETS ${target} DESTINATION "${PYEXT_INSTALL_PACKAGE}")
  add_dependencies(pyext_exec ${target})
endfunction()

pyext_preload(pyext_trace preload)
pyext_preload(pyext_run takeover/builds)
pyext_preload(pyext_make takeover/compiles)
pyext_preload(pyext_cross takeover/cross)
pyext_expose_headers(pyext_exec PUBLIC preload)
pyext_expose_headers(pyext_driver PUBLIC takeover)

# Unoptimised, hashing a compiler takes longer than running it.
set_source_files_properties(src/store/digest.cpp PROPERTIES COMPILE_OPTIONS -O2)
