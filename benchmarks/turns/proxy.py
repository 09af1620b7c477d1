"""A loopback proxy that puts PostgreSQL some milliseconds away, and counts what passes.

It has a process of its own, so that a busy benchmark can't lengthen the delay.
"""

import multiprocessing
import select
import socket
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from ctypes import Structure, c_long

from tests.standins.postgres import HOST


class Traffic(Structure):
    _fields_ = (("round_trips", c_long), ("most_connections", c_long))
    round_trips: int
    most_connections: int


@contextmanager
def delaying(server_port: int, seconds: float) -> Iterator[tuple[int, Traffic]]:
    """Yields the port to connect to, and counters that the proxy keeps up to date."""
    processes = multiprocessing.get_context("spawn")  # a fork would inherit our threads' locks
    traffic = processes.RawValue(Traffic)
    with socket.create_server((HOST, 0)) as listener:
        relay = processes.Process(target=_relay, args=(listener, server_port, seconds, traffic))
        relay.start()
        try:
            yield listener.getsockname()[1], traffic
        finally:
            relay.kill()
            relay.join()


def _relay(listener: socket.socket, server_port: int, seconds: float, traffic: Traffic) -> None:
    """Holds back what clients send. Not on asyncio, whose timers round up to a millisecond."""
    other_end: dict[socket.socket, socket.socket] = {}
    has_asked: dict[socket.socket, bool] = {}  # of each client, since the server last spoke
    held = deque[tuple[float, socket.socket, bytes]]()
    while True:
        wait = max(0, held[0][0] - time.monotonic()) if held else None
        for source in select.select([*other_end, listener], [], [], wait)[0]:
            if source is listener:
                client, server = listener.accept()[0], socket.create_connection((HOST, server_port))
                for end in (client, server):
                    end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                other_end |= {client: server, server: client}
                has_asked[client] = False
                traffic.most_connections = max(traffic.most_connections, len(has_asked))
                continue
            target, data = other_end[source], b""
            with suppress(ConnectionError):
                data = source.recv(2**16)
            if not data:
                for end in (source, target):
                    del other_end[end]
                    has_asked.pop(end, None)
                    end.close()
                break  # the other end may be later in this list
            if source in has_asked:
                traffic.round_trips += not has_asked[source]  # a request may come in pieces
                has_asked[source] = True
                held.append((time.monotonic() + seconds, target, data))
            else:
                has_asked[target] = False
                _send(target, data)
        while held and held[0][0] <= time.monotonic():
            _send(*held.popleft()[1:])


def _send(target: socket.socket, data: bytes) -> None:
    with suppress(OSError):  # it has hung up
        target.sendall(data)
