# An installed setuptools does this from a .pth file, which PYTHONPATH entries do not get.
try:
    import _distutils_hack
except ImportError:
    pass  # Releases before 49 use the standard library's distutils.
else:
    _distutils_hack.add_shim()
