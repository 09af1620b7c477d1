"""What all parts share: the sizes, the stand-ins and the database server."""

from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

from benchmarks.turns.examiner import Examiner
from tests.standins.postgres import Postgres
from tests.world import World

SQLITE, POSTGRESQL = DATABASES = "SQLite", "PostgreSQL"


@dataclass(frozen=True)
class Sizes:
    rounds: int
    at_once: int  # conversations in a round of CPU
    stream_seconds: int
    last_turn: int
    stored_messages: int


FULL = Sizes(rounds=3, at_once=50, stream_seconds=20, last_turn=1_000, stored_messages=1_000_000)
QUICK = Sizes(rounds=1, at_once=20, stream_seconds=8, last_turn=200, stored_messages=20_000)


class Stage:
    def __init__(self, sizes: Sizes, world: World, folder: Path, postgres: Postgres) -> None:
        self.sizes, self.world, self.folder, self.postgres = sizes, world, folder, postgres
        self.examiner = Examiner(world.model, world.telegram)
        self._next_chat = 1

    def new_database(self, database: str) -> str:
        if database == POSTGRESQL:
            return self.postgres.new_database()
        return f"sqlite:///{self.folder}/{uuid4().hex}.db"

    def new_chats(self, count: int) -> range:
        self._next_chat += count
        return range(self._next_chat - count, self._next_chat)
