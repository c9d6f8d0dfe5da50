"""Loads Alpa's pickles without running anything in them, and without NumPy, JAX or Alpa."""

import io
import pickle
import struct
from collections.abc import Callable
from typing import Any, ClassVar

from benchhouse_ingest.errors import ReadError

_SCALAR_CODES = {"f8": "d", "f4": "f", "f2": "e", "i8": "q", "i4": "i", "u8": "Q", "u4": "I", "b1": "?"}
_ALPA = "alpa.pipeline_parallel.stage_profiling"


class Object:
    """Stands in for an instance of an allowed class, and only remembers what the pickle gave it."""

    __slots__ = ("arguments", "kind", "state")

    def __init__(self, kind: str, arguments: tuple[Any, ...]) -> None:
        self.kind = kind
        self.arguments = arguments
        self.state: Any = None


class _Global:
    """Stands in for an allowed class or function. It cannot be called."""

    __slots__ = ("kind",)

    def __init__(self, kind: str) -> None:
        self.kind = kind


_ALLOWED = {
    ("numpy", "ndarray"),
    ("numpy", "dtype"),
    *((f"numpy.{core}.multiarray", name) for core in ("core", "_core") for name in ("_reconstruct", "scalar")),
    (_ALPA, "StageProfileResult"),
    (_ALPA, "ModuleProfileResult"),
}
# Sets hash what they are given, and the others reach outside the file or allocate what it merely claims.
_REFUSED = (
    "EMPTY_SET ADDITEMS FROZENSET DICT OBJ NEWOBJ_EX EXT1 EXT2 EXT4 PERSID BINPERSID BYTEARRAY8 NEXT_BUFFER "
    "READONLY_BUFFER".split()
)


def _scalar(dtype: Any, data: Any) -> Any:
    is_dtype = isinstance(dtype, Object) and dtype.kind == "dtype" and isinstance(dtype.arguments[0], str)
    if not is_dtype or dtype.arguments[0] not in _SCALAR_CODES:
        raise ReadError("the pickle holds a NumPy scalar that is no plain number")
    order = ">" if dtype.state[1] == ">" else "<"
    return struct.unpack(order + _SCALAR_CODES[dtype.arguments[0]], data)[0]


def _refuse(name: str) -> Callable[[Any], None]:
    def load(_: Any) -> None:
        raise ReadError(f"the pickle uses the instruction {name}, which no Alpa profile needs")

    return load


class _Unpickler(pickle._Unpickler):
    """The standard library's unpickler in Python, whose instructions can be replaced. None of these calls anything."""

    stack: list[Any]
    pop_mark: Callable[[], list[Any]]

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise ReadError(
                f"the pickle asks for {module[:80]}.{name[:80]}, which no Alpa profile needs; it was not run"
            )
        return _Global(name)

    def _instantiate(self, *_: Any) -> None:
        raise ReadError("the pickle uses the instruction INST, which no Alpa profile needs")

    def _make(self) -> None:
        arguments, maker = self.stack.pop(), self.stack.pop()
        if not (isinstance(maker, _Global) and isinstance(arguments, tuple)):
            raise ReadError("the pickle calls something that is no class of an Alpa profile")
        self.stack.append(_scalar(*arguments) if maker.kind == "scalar" else Object(maker.kind, arguments))

    def _set_state(self) -> None:
        state = self.stack.pop()
        if not isinstance(self.stack[-1], Object):
            raise ReadError("the pickle alters something that is no object of an Alpa profile")
        self.stack[-1].state = state

    def _set_item(self) -> None:
        value, key = self.stack.pop(), self.stack.pop()
        self._store([key, value])

    def _set_items(self) -> None:
        self._store(self.pop_mark())

    def _store(self, items: list[Any]) -> None:
        for key, value in zip(items[::2], items[1::2], strict=True):
            # Hashing nested tuples can take for ever, or overflow the stack.
            if not (isinstance(key, str) or (isinstance(key, tuple) and len(key) < 8 and set(map(type, key)) <= {int})):
                raise ReadError("the pickle has a key that is neither a name nor the numbers of a stage")
            self.stack[-1][key] = value

    dispatch: ClassVar[dict[int, Callable[[Any], None]]] = (
        pickle._Unpickler.dispatch
        | {getattr(pickle, name)[0]: _refuse(name) for name in _REFUSED}
        | {pickle.REDUCE[0]: _make, pickle.NEWOBJ[0]: _make, pickle.BUILD[0]: _set_state}
        | {pickle.SETITEM[0]: _set_item, pickle.SETITEMS[0]: _set_items}
    )


def load(data: bytes) -> Any:
    try:
        return _Unpickler(io.BytesIO(data)).load()
    except (
        pickle.UnpicklingError,
        EOFError,
        struct.error,
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
    ) as error:
        raise ReadError("the pickle is damaged, or stops before its end") from error
