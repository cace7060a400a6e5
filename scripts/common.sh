# Sourced by the other scripts.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PYEXT_DEV_HOME=${PYEXT_DEV_HOME:-$HOME/.cache/pyext-dev}
tools=$PYEXT_DEV_HOME/tools/bin
preset=${PYEXT_PRESET:-release}
build_dir=$root/build/$preset
export PYEXT_BUILD_DIR=$build_dir
# Lets checkouts, and the build folders of one checkout, share ccache's results. Its keys include
# the locale, which Python would change for the wheel's build if none were set.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1 LANG=${LANG:-C.UTF-8}
cd "$root"

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

apt_install() {
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# conda_env NAME PACKAGE...: fails if there is no micromamba to make it with.
conda_env() {
  [[ -d $PYEXT_DEV_HOME/$1/bin ]] ||
    { command -v micromamba >/dev/null && micromamba create -q -y -p "$PYEXT_DEV_HOME/$1" -c conda-forge "${@:2}" >&2; }
}

# configure [CMAKE_OPTION...]
configure() {
  local options=(
    -D "Python_EXECUTABLE=$tools/python"
    -D "CMAKE_MAKE_PROGRAM=$tools/ninja"
    -D "PYEXT_BACKPORTS_DIR=$PYEXT_DEV_HOME/layers/backports"
    -D "PYEXT_VENDOR_DIR=$PYEXT_DEV_HOME/layers/runtime"
  )
  if command -v ccache >/dev/null; then options+=(-D CMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  if [[ $preset == dev ]] && command -v mold >/dev/null; then options+=(-D CMAKE_LINKER_TYPE=MOLD); fi
  "$tools/cmake" --preset "$preset" --log-level=WARNING "${options[@]}" "$@" >/dev/null
}

# harness MODULE CODE: runs CODE with the names of tests/harness/MODULE.py.
harness() {
  PYTHONPATH=$root/tests "$tools/python" -c "from harness.$1 import *; $2"
}

# Makes the last wheel from scripts/package the pyext under test.
use_portable_wheel() {
  PYEXT_TEST_WHEEL=$(ls -t "$root"/dist/pyext_build-*-py3-none-manylinux*.whl | sed -n 1p)
  export PYEXT_TEST_WHEEL
  PYEXT_UNDER_TEST=$(harness installation "print(install_portable('$PYEXT_TEST_WHEEL'))")
  export PYEXT_UNDER_TEST
}

# Brings the pyext under test up to date: the installed wheel, or another preset's build tree.
update_pyext() {
  [[ -f $build_dir/build.ninja ]] || configure
  if [[ ${PYEXT_UNDER_TEST:-} ]]; then
    return
  elif [[ $preset == release ]]; then
    harness installation 'pyext_for(PYTHON)'
  else
    scripts/build
    export PYEXT_UNDER_TEST=$build_dir/bin/pyext
  fi
}
