# The man page and bash completion come from the executable's own tables.

set(share "${PROJECT_BINARY_DIR}/share")
file(MAKE_DIRECTORY "${share}/man/man1" "${share}/bash-completion/completions")
add_custom_command(TARGET pyext POST_BUILD
  COMMAND pyext man-page > "${share}/man/man1/pyext.1"
  COMMAND pyext completion bash > "${share}/bash-completion/completions/pyext")
if(SKBUILD)
  install(DIRECTORY "${share}" DESTINATION "${SKBUILD_DATA_DIR}")
else()
  install(DIRECTORY "${share}" DESTINATION .)
endif()
