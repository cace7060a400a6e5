# A release's compiler has a system of its own, so CMake must not find this machine's libraries.
list(APPEND CMAKE_SYSTEM_IGNORE_PREFIX_PATH / /usr /usr/local /usr/pkg /usr/X11R6 /opt)
set(CMAKE_FIND_USE_PACKAGE_REGISTRY OFF)
