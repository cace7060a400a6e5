# Sourced by the other scripts.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PYEXT_DEV_HOME=${PYEXT_DEV_HOME:-$HOME/.cache/pyext-dev}
tools=$PYEXT_DEV_HOME/tools/bin
preset=${PYEXT_PRESET:-release}
build_dir=$root/build/$preset
export PYEXT_BUILD_DIR=$build_dir
cd "$root"

# configure [CMAKE_OPTION...]
configure() {
  local options=(
    -D "Python_EXECUTABLE=$tools/python"
    -D "CMAKE_MAKE_PROGRAM=$tools/ninja"
    -D "PYEXT_VENDOR_DIR=$PYEXT_DEV_HOME/layers/runtime"
  )
  if command -v ccache >/dev/null; then options+=(-D CMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  if [[ $preset == dev ]] && command -v mold >/dev/null; then options+=(-D CMAKE_LINKER_TYPE=MOLD); fi
  "$tools/cmake" --preset "$preset" --log-level=WARNING "${options[@]}" "$@" >/dev/null
}
