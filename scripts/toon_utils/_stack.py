"""Runs what recurs in C on a stack that is large enough.

libtoon and Python's json each bound their depth, but for a main thread's stack. Only they know how deep
an input is, so a thread with less hands the work to one with more.
"""
from __future__ import annotations

import contextvars
import ctypes as c
import os
import threading
from typing import Any, Callable, TypeVar

_Result = TypeVar("_Result")

# From Python 3.12 on, json goes 10,000 levels down before it raises.
_ENOUGH = 4 << 20
_HELPER_STACK = 16 << 20

_Attributes = c.c_uint64 * 16  # holds any system's pthread_attr_t
_Start = c.CFUNCTYPE(c.c_void_p, c.c_void_p)
_system = c.CDLL(None)
_system.pthread_self.restype = c.c_void_p


def _stack_size() -> int:
    """0 where the system does not tell."""
    thread, attributes, size = c.c_void_p(_system.pthread_self()), _Attributes(), c.c_size_t()
    if hasattr(_system, "pthread_get_stacksize_np"):
        _system.pthread_get_stacksize_np.restype = c.c_size_t
        return int(_system.pthread_get_stacksize_np(thread))
    if hasattr(_system, "pthread_getattr_np") and _system.pthread_getattr_np(thread, attributes) == 0:
        _system.pthread_attr_getstacksize(attributes, c.byref(size))
        _system.pthread_attr_destroy(attributes)
    return size.value


_thread = threading.local()


def _run_thread(start: Callable[[object], None]) -> None:
    """threading.stack_size would change the size for the whole program."""
    thread, attributes, routine = c.c_void_p(), _Attributes(), _Start(start)
    _system.pthread_attr_init(attributes)
    fault = (_system.pthread_attr_setstacksize(attributes, c.c_size_t(_HELPER_STACK))
             or _system.pthread_create(c.byref(thread), attributes, routine, None))
    _system.pthread_attr_destroy(attributes)
    if fault:
        raise OSError(fault, f"cannot start a thread: {os.strerror(fault)}")
    _system.pthread_join(thread, None)


def with_large_stack(function: Callable[..., _Result], *arguments: Any) -> _Result:
    if not hasattr(_thread, "stack_size"):
        _thread.stack_size = _stack_size()
    if _thread.stack_size >= _ENOUGH:
        return function(*arguments)
    context = contextvars.copy_context()
    results: list[_Result] = []
    errors: list[BaseException] = []

    def start(_: object) -> None:
        _thread.stack_size = _HELPER_STACK
        try:
            results.append(context.run(function, *arguments))
        except BaseException as error:
            errors.append(error)

    _run_thread(start)
    if errors:
        raise errors.pop()
    return results.pop()
