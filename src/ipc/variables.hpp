#pragma once

/// Every variable that pyext sets for its own processes. The preloaded libraries include this too.
namespace pyext::ipc {

/// The folder with the `Record` of the build that this process is part of. If it is empty, the
/// Python that finds it is the whole build, and makes that folder itself.
inline constexpr const char* build_variable = "PYEXT_BUILD";
/// The folder with the `Record` of the `pyext run` above this process.
inline constexpr const char* run_variable = "PYEXT_RUN";
/// The tracer's log, as "DESCRIPTOR INODE PATH". The path serves children of a parent that closes
/// descriptors.
inline constexpr const char* file_log_variable = "PYEXT_FILE_LOG";
/// Tells the tracer that `pyext launch` has looked at this compiler, and left it to run as it is.
inline constexpr const char* declined_variable = "PYEXT_DECLINED";
/// The project that an import is rebuilding. Only the hook in an editable install uses it.
inline constexpr const char* rebuilding_variable = "PYEXT_REBUILDING";
/// In a release: the version of the Python whose Cython translations serve this one too.
inline constexpr const char* cython_python_variable = "PYEXT_CYTHON_PYTHON";
/// In a cross build: what `uname` is to say.
inline constexpr const char* machine_variable = "PYEXT_CROSS_MACHINE";
/// In a cross build: the program that gets the command line of a program for the target.
inline constexpr const char* emulator_variable = "PYEXT_CROSS_EMULATOR";

}  // namespace pyext::ipc
