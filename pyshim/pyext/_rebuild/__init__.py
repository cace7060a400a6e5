"""Editable installs that rebuild on import.

`tracing` runs a build under the cache's tracer, and `inputs` makes a record of what that has seen.
`editable` adds `hook` and the first record to the editable wheel. `variables` keeps the
install's switches, and `environment` its build requirements. `worker` is what the hook starts
after a change.
"""
