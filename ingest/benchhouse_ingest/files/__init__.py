"""How a file's bytes are opened, and how many of them may be."""

CONFIG_NAMES = ("benchhouse.yml", "benchhouse.yaml")
