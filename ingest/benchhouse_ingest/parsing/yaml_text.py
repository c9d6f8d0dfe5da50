"""Small YAML files of settings."""

from typing import Any

import yaml

from benchhouse_ingest.errors import ReadError
from benchhouse_ingest.files import limits
from benchhouse_ingest.files.raw_file import RawFile


def parse_yaml(file: RawFile, *, all_text: bool = False) -> Any:
    """With `all_text`, values stay as typed: 1.10 is not 1.1, and `no` is not false."""
    if len(file.data) > limits.CONFIG_BYTES:
        raise ReadError(f"it holds more than the limit of {limits.CONFIG_BYTES // 2**20} MiB for settings")
    try:
        return yaml.load(file.text, yaml.BaseLoader if all_text else yaml.SafeLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ReadError(f"not valid YAML ({error.problem})", line) from error
    except yaml.YAMLError as error:
        raise ReadError("not valid YAML (it holds a control character)") from error
