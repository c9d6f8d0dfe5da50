"""Our dbt project, and the copy of it that dbt runs in."""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchhouse.warehouse.folder import Warehouse

_PACKAGE = Path(__file__).resolve().parents[1]
_PROJECT_PARTS = ("dbt_project.yml", "profiles.yml", "models", "macros", "seeds")
_USER_PARTS = ("models", "macros", "seeds")
_SUFFIXES = (".sql", ".yml", ".yaml", ".py", ".md")
# As a package, the user's files see our models and macros, and a macro of theirs never replaces one of ours.
USER_PACKAGE = "user"
_USER_FOLDER = f"dbt_packages/{USER_PACKAGE}"
_USER_PROJECT = f"""
name: {USER_PACKAGE}
models: {{+materialized: table, +persist_docs: {{relation: true, columns: true}}}}
seeds: {{+persist_docs: {{relation: true, columns: true}}}}
"""


def bundled_folder() -> Path:
    """Holds the dbt project and the examples: the checkout if we run from one, else what the wheel carries."""
    return (
        _PACKAGE.parent
        if (_PACKAGE.parent / "pyproject.toml").exists() and not (_PACKAGE / "bundled").exists()
        else _PACKAGE / "bundled"
    )


def _files(folder: Path, parts: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    for part in parts:
        top, suffixes = folder / part, (*_SUFFIXES, ".csv") if part == "seeds" else _SUFFIXES
        if top.is_symlink():
            top.stat()  # a link that leads nowhere is an error, or it would look as if all models were deleted
        for path in [top] if top.is_file() else sorted(top.rglob("*")):
            if path.suffix in suffixes and not path.name.startswith(".") and path.is_file():
                yield path.relative_to(folder).as_posix(), path.read_bytes()


def own_files() -> dict[str, bytes]:
    return dict(_files(bundled_folder(), _PROJECT_PARTS))


def user_files(warehouse: Warehouse) -> dict[str, bytes]:
    # `--warehouse .` in the checkout would make our models the user's too.
    found = [] if warehouse.folder == bundled_folder() else list(_files(warehouse.folder, _USER_PARTS))
    package = [*found, ("dbt_project.yml", _USER_PROJECT.encode())] if found else []
    return {f"{_USER_FOLDER}/{name}": data for name, data in package}


def digest(files: dict[str, bytes]) -> str:
    return hashlib.sha256(
        b"\0".join(name.encode(errors="replace") + b"\0" + data for name, data in files.items())
    ).hexdigest()


def copy_project(warehouse: Warehouse, files: dict[str, bytes]) -> Path:
    """dbt writes beside its models, and over them if their path is absolute. So it only ever sees a copy."""
    folder = warehouse.work / "project"
    for part in (*_USER_PARTS, "dbt_packages"):
        shutil.rmtree(folder / part, ignore_errors=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder
