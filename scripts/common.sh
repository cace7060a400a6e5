# Sourced by the other scripts.
root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
export PYEXT_DEV_HOME=${PYEXT_DEV_HOME:-$HOME/.cache/pyext-dev}
tools=$PYEXT_DEV_HOME/tools/bin
preset=${PYEXT_PRESET:-dev}
build_dir=$root/build/$preset
export PYEXT_BUILD_DIR=$build_dir
cd "$root"
