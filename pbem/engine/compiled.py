"""How the hot loops are compiled."""

import gc
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

from pbem.engine.cache import CACHE
from pbem.engine.linking import PartCompiler, WholeCompiler

Ints = NDArray[np.int32]
Bytes = NDArray[np.int8]
Floats = NDArray[np.float32]
Words = NDArray[np.int64]
Records = NDArray[Any]
"""An array with named fields."""
Function = TypeVar("Function", bound=Callable[..., Any])

if CACHE:
    numba.config.CACHE_DIR = str(CACHE)  # type: ignore[attr-defined]

# Compiled code allocates nothing, so it can do without Numba's costly reference counts.
_OPTIONS: dict[str, Any] = {
    "fastmath": True,
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
    "_nrt": False,
}
_INNER_OPTIONS = {"no_cpython_wrapper": True, "pipeline_class": PartCompiler, **_OPTIONS}


_INNER: list[Any] = []


def _widened(kind: Any) -> Any:
    if isinstance(kind, numba.types.Integer):
        return numba.types.int64
    if isinstance(kind, numba.types.Tuple | numba.types.UniTuple):
        return numba.types.Tuple([_widened(each) for each in kind])  # type: ignore[no-untyped-call]
    return numba.types.unliteral(kind)  # type: ignore[no-untyped-call]


def _compile(function: Function, **options: Any) -> Function:
    """Numba would compile a function anew for each constant and each width of integer passed."""
    dispatcher = numba.njit(**options)(function)
    template = dispatcher.get_call_template
    dispatcher.get_call_template = lambda kinds, named: template([*map(_widened, kinds)], named)
    if options["pipeline_class"] is PartCompiler:
        _INNER.append(dispatcher)
    return cast(Function, dispatcher)


def forget_sources() -> None:
    """Give back the memory that compiling took. The finished code needs none of it."""
    for dispatcher in _INNER:
        for result in dispatcher.overloads.values():
            dispatcher.targetctx.remove_user_function(result.entry_point)
        dispatcher._reset_overloads()
    gc.collect()


def compiled(function: Function) -> Function:
    """Compile a function that Python calls. It may be one that is already `inner`."""
    function = getattr(function, "py_func", function)
    return _compile(function, cache=CACHE is not None, pipeline_class=WholeCompiler, **_OPTIONS)


def inner(function: Function) -> Function:
    """Compile a function that only compiled code may call."""
    return _compile(function, **_INNER_OPTIONS)


def inlined(function: Function) -> Function:
    """Like `inner`, for a function so small that a call would cost more than its body."""
    return _compile(function, forceinline=True, **_INNER_OPTIONS)


@inlined
def at(index: int) -> np.uint64:
    """An index that cannot be negative. The check for one is slow, and rules out vector code."""
    return np.uint64(index)


@inlined
def copy(target: NDArray[Any], source: NDArray[Any]) -> None:
    """`target[:] = source`, which would allocate."""
    for index in range(len(source)):
        target[index] = source[index]


@inlined
def find(parent: Ints, member: int) -> int:
    """The member that stands for a whole group, in a union-find forest."""
    while parent[at(member)] != member:
        grandparent = parent[at(parent[at(member)])]
        parent[at(member)] = member = grandparent
    return member


@inlined
def count_bits(word: int) -> int:
    """The compiler makes one instruction of this loop."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


@inlined
def lowest_bit(word: int) -> int:
    return count_bits(~word & (word - 1))
