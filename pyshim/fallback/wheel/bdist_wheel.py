"""The command's old home."""

from setuptools.command.bdist_wheel import bdist_wheel, get_abi_tag, get_platform, safer_version

__all__ = ["bdist_wheel", "get_abi_tag", "get_platform", "safer_version"]
