"""Editable installs that rebuild on import.

`inputs` finds out what a build has read, `editable` adds `hook` and that record to the editable
wheel, and `worker` is the build that the hook starts.
"""
