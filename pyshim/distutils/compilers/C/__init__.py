"""The C and C++ compilers."""
