"""The warehouse for machine-learning benchmark results. `build` and `connect` are the whole public API."""

from benchhouse.api import build, connect

__all__ = ["build", "connect"]
