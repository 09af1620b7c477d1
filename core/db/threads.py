"""The threads that run transactions. When all are busy, the most pressing goes next."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import ContextVar
from itertools import count
from queue import PriorityQueue
from typing import Any, TypeVar

T = TypeVar("T")

# Of the transactions that this task starts. The lowest goes first, and equals go in order.
rank: ContextVar[float] = ContextVar("rank", default=0)


class Threads:
    def __init__(self, number: int, name: str) -> None:
        self._executor = ThreadPoolExecutor(number, name)
        self._waiting = PriorityQueue[tuple[float, int, Future[Any], Callable[[], Any]]]()
        self._arrivals = count()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        future = Future[T]()
        self._waiting.put((rank.get(), next(self._arrivals), future, work))
        self._executor.submit(self._run_next)
        return future

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
        while not self._waiting.empty():
            self._waiting.get()[2].cancel()

    def _run_next(self) -> None:
        *_, future, work = self._waiting.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:
                future.set_exception(error)
