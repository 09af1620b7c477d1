"""Room for one heavy job at a time.

A child process gives all its memory back, doesn't hold the interpreter's lock, and can be stopped.
If a decoder crashes, only the child dies.
"""

import asyncio
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TypeVar, TypeVarTuple

from core.apart import child

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")


class TooHeavy(Exception):
    """The job ran out of memory or time, or crashed."""


class Room:
    def __init__(self, environment: Mapping[str, str] | None = None) -> None:
        """Without an `environment`, children get this process's."""
        self._environment = environment
        self._taken = asyncio.Lock()

    async def run(
        self, job: Callable[[*Arguments], T], *arguments: *Arguments, megabytes: int, seconds: float
    ) -> T:
        """Returns what `job` returns, or raises what it raises. All of these must pickle."""
        async with self._taken:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", child.__file__),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,  # a decoder's complaints may quote the file
                env=self._environment,
            )
            try:
                request = pickle.dumps((sys.path, megabytes * 2**20))
                request += pickle.dumps((job, arguments))
                answer, _ = await asyncio.wait_for(process.communicate(request), seconds)
            except TimeoutError:
                raise TooHeavy(f"it took over {seconds:g} seconds") from None
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
                await process.wait()
        if process.returncode == child.OUT_OF_MEMORY:
            raise TooHeavy(f"it needs over {megabytes} MB")
        if process.returncode:
            raise TooHeavy(f"its process ended with {process.returncode}")
        result: T
        result, error = pickle.loads(answer.removeprefix(child.HELLO))
        if error:
            raise error
        return result
