"""`DistributionMetadata`'s methods as functions, where plug-ins that wrap them look."""

from distutils._metadata import DistributionMetadata

get_fullname = DistributionMetadata.get_fullname
get_metadata_version = DistributionMetadata.get_metadata_version
read_pkg_file = DistributionMetadata.read_pkg_file
write_pkg_file = DistributionMetadata.write_pkg_file
write_pkg_info = DistributionMetadata.write_pkg_info
