"""What can stand between Hader and PostgreSQL: PgBouncer, and a proxy that falls silent."""

import asyncio
import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from tests.standins.postgres import HOST, free_port, hand_over
from tests.standins.server import eventually

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


@asynccontextmanager
async def pgbouncer(server_port):
    """Yields its port. Each transaction gets the next of its connections to the server."""
    port = free_port()
    settings = f"""
[databases]
* = host={HOST} port={server_port} user=postgres
[pgbouncer]
listen_addr = {HOST}
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""

    def is_listening():
        with suppress(OSError), socket.create_connection((HOST, port)):
            return True

    with tempfile.TemporaryDirectory(prefix="pgbouncer-") as folder:
        (ini := Path(folder) / "pgbouncer.ini").write_text(settings)
        process = await asyncio.create_subprocess_exec(
            PGBOUNCER, ini, stderr=subprocess.DEVNULL, **hand_over(folder)
        )
        try:
            await eventually(is_listening)
            yield port
        finally:
            process.kill()
            await process.wait()


class Silencer:
    """After `fall_silent`, its connections stay open and pass nothing on. New ones work."""

    def __init__(self, server_port):
        self._server_port, self._ends, self._silent = server_port, set(), set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._connect, HOST, 0)
        self.port = self._server.sockets[0].getsockname()[1]
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for end in self._ends:
            end.close()

    def fall_silent(self):
        self._silent |= self._ends

    async def _connect(self, from_client, to_client):
        from_server, to_server = await asyncio.open_connection(HOST, self._server_port)
        self._ends |= {to_client, to_server}
        await asyncio.gather(self._pass(from_client, to_server), self._pass(from_server, to_client))

    async def _pass(self, source, target):
        with suppress(ConnectionError):
            while data := await source.read(2**16):
                if target not in self._silent:
                    target.write(data)
        target.close()
