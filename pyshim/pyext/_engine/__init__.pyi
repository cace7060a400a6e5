# Each area of the engine is a submodule, with its own stub in this folder.
version: str
