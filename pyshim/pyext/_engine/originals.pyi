def watch() -> None:
    """From now on, a project's file is kept before an audit event announces a change to it."""
