"""Our dbt project, and the copy of it that dbt runs in."""

import hashlib
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchhouse.warehouse import Warehouse

_PACKAGE = Path(__file__).resolve().parent
_PROJECT_PARTS = ("dbt_project.yml", "profiles.yml", "models", "macros")
USER_MODELS = "models/user"


def bundled_folder() -> Path:
    """Holds the dbt project and the examples: the checkout if we run from one, else what the wheel carries."""
    return (
        _PACKAGE.parent
        if (_PACKAGE.parent / "pyproject.toml").exists() and not (_PACKAGE / "bundled").exists()
        else _PACKAGE / "bundled"
    )


def _files(top: Path, name: str) -> Iterator[tuple[str, bytes]]:
    for path in [top] if top.is_file() else sorted(top.rglob("*")):
        if path.is_file() and path.suffix in (".sql", ".yml", ".yaml", ".py", ".md") and not path.name.startswith("."):
            yield (Path(name) / path.relative_to(top)).as_posix(), path.read_bytes()


def own_files() -> dict[str, bytes]:
    return dict(file for part in _PROJECT_PARTS for file in _files(bundled_folder() / part, part))


def user_files(warehouse: Warehouse) -> dict[str, bytes]:
    # `--warehouse .` in the checkout would make our models the user's too.
    return {} if warehouse.folder == bundled_folder() else dict(_files(warehouse.models, USER_MODELS))


def digest(files: dict[str, bytes]) -> str:
    return hashlib.sha256(
        b"\0".join(name.encode(errors="replace") + b"\0" + data for name, data in files.items())
    ).hexdigest()


def copy_project(warehouse: Warehouse, files: dict[str, bytes]) -> Path:
    """dbt writes beside its models, and over them if their path is absolute. So it only ever sees a copy."""
    folder = warehouse.work / "project"
    for part in ("models", "macros"):
        shutil.rmtree(folder / part, ignore_errors=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
