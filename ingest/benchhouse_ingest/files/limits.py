"""Input past these limits is rejected. docs/warehouse.md lists them for users."""

HEAD_BYTES = 32 * 2**10  # how much of a file decides its format
FILE_BYTES = 256 * 2**20  # on disk, and again once unpacked
CONFIG_BYTES = 2**20  # YAML is parsed slowly, and real settings are a few KiB
PICKLE_VALUES = 20_000_000
