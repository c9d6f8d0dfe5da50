"""Writes Alpa's profiles as Alpa does: with NumPy, from classes of the same names."""

import io
import pickle
import sys
import types
from collections import namedtuple
from unittest import mock

import numpy as np

_MODULE = "alpa.pipeline_parallel.stage_profiling"
GIB = 2**30

ModuleProfileResult = namedtuple(
    "ModuleProfileResult",
    "compute_cost peak_memory temp_buffer_size invar_names outvar_names invar_sizes outvar_sizes donated_invars "
    "acc_grad_invars_indices acc_grad_outvars_indices available_memory",
    module=_MODULE,
)


class StageProfileResult:
    __module__ = _MODULE

    def __init__(self, *modules, initial=0):
        self.n_modules = len(modules)
        self.module_profile_results = list(modules)
        self.available_memory = min((module.available_memory for module in modules if module), default=None)
        self.initial_var_names = ("optimiser",) if initial else ()
        self.initial_var_sizes = (np.int64(initial),) if initial else ()


def module(cost, inputs=None, outputs=None, *, buffer=0, donated=(), gradients=(), available=16 * GIB):
    """`inputs` and `outputs` map the names of variables to their sizes."""
    inputs, outputs = inputs or {}, outputs or {}
    return ModuleProfileResult(
        np.float64(cost),
        sum(inputs.values()) + sum(outputs.values()) + buffer,
        buffer,
        tuple(inputs),
        tuple(outputs),
        tuple(map(np.int64, inputs.values())),
        tuple(map(np.int64, outputs.values())),
        tuple(name in donated for name in inputs),
        tuple(index for index, name in enumerate(inputs) if name in gradients),
        tuple(index for index, name in enumerate(outputs) if name in gradients),
        available,
    )


def failed_module():
    return module(np.inf, available=0)._replace(peak_memory=np.inf)


def stage(cost, successors=100):
    """A training stage with this cost, and memory for so many stages after it."""
    available = 10 * (successors + 2) + 5
    return StageProfileResult(
        module(cost / 4, {}, {"activation": 10}, available=available),
        module(cost * 3 / 4, {"activation": 10}, available=available),
    )


def npy(value, protocol=None):
    """With a `protocol`, only the pickle that follows the header."""
    alpa = types.ModuleType(_MODULE)
    alpa.ModuleProfileResult, alpa.StageProfileResult = ModuleProfileResult, StageProfileResult
    stream = io.BytesIO()
    with mock.patch.dict(sys.modules, {"alpa": alpa, "alpa.pipeline_parallel": alpa, _MODULE: alpa}):
        if protocol:
            return pickle.dumps(np.asanyarray(value), protocol)
        np.save(stream, value)
    return stream.getvalue()


def cost_file(costs):
    """A compute-cost file, from {(start, end, submesh, config): (cost, max_n_succ_stages)}."""
    _, last, submesh, config = np.max(list(costs), axis=0)
    array = np.full((3, last + 1, last + 1, submesh + 1, config + 1), -1.0)
    array[0], array[2] = np.inf, 0
    for key, (cost, successors) in costs.items():
        array[(slice(None), *key)] = cost, successors, 1
    return npy(array)
