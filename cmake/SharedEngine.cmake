# In the portable wheel, all that does not depend on Python's version is one library, with the C++
# runtime inside. Each Python's module holds only the bindings. share_engine.py says how they meet.

get_property(tags GLOBAL PROPERTY PYEXT_ENGINE_TAGS)
get_property(layers GLOBAL PROPERTY PYEXT_LAYERS)
set(shared "${PROJECT_BINARY_DIR}/shared")
set(share_engine "${PROJECT_SOURCE_DIR}/cmake/share_engine.py")

foreach(layer IN LISTS layers)
  list(APPEND archives "$<TARGET_FILE:pyext_${layer}>")
endforeach()
foreach(tag IN LISTS tags)
  list(APPEND bindings "${shared}/${tag}.o")
  list(APPEND renamed "${shared}/${tag}.renamed.o")
  add_custom_command(OUTPUT "${shared}/${tag}.o"
    COMMAND "${CMAKE_LINKER}" -r -o "${shared}/${tag}.o" $<TARGET_OBJECTS:bindings_${tag}>
    DEPENDS bindings_${tag} $<TARGET_OBJECTS:bindings_${tag}> COMMAND_EXPAND_LISTS)
  target_sources(engine_${tag} PRIVATE "${shared}/${tag}.renamed.o")
  target_link_libraries(engine_${tag} PRIVATE pyext_engine)
  set_target_properties(engine_${tag} PROPERTIES LINKER_LANGUAGE C INSTALL_RPATH "$ORIGIN")
endforeach()
add_custom_command(OUTPUT "${shared}/aliases.ld" ${renamed}
  COMMAND "${Python_EXECUTABLE}" "${share_engine}" --compiler "${CMAKE_CXX_COMPILER}"
    --script "${shared}/aliases.ld" --archives ${archives} --bindings ${bindings}
  DEPENDS "${share_engine}" ${archives} ${bindings})
add_custom_target(shared_engine_names DEPENDS "${shared}/aliases.ld")

file(CONFIGURE OUTPUT "${shared}/exports.map" CONTENT "{ global: pyext.*; local: *; };")
add_library(pyext_engine SHARED cmake/unwinder.cpp)
add_dependencies(pyext_engine shared_engine_names)
target_link_libraries(pyext_engine PRIVATE ${PYEXT_ENGINE_LAYERS})
target_link_options(pyext_engine PRIVATE
  "${shared}/aliases.ld" "LINKER:--version-script=${shared}/exports.map" LINKER:--no-undefined)
set_target_properties(pyext_engine PROPERTIES
  LINK_DEPENDS "${shared}/aliases.ld" LIBRARY_OUTPUT_DIRECTORY "${PYEXT_PACKAGE_DIR}")
install(TARGETS pyext_engine DESTINATION "${PYEXT_INSTALL_PACKAGE}")
install(DIRECTORY "${CMAKE_PREFIX_PATH}/licenses/" DESTINATION "${SKBUILD_METADATA_DIR}/licenses/bundled")
