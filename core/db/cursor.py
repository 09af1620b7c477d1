"""A PostgreSQL cursor that spends less on each query."""

from typing import Any

import psycopg


class Cursor(psycopg.Cursor[Any]):
    @property
    def description(self) -> list[Any] | None:
        """SQLAlchemy reads only names and types. The rest costs a twentieth of a turn's CPU."""
        result = self.pgresult
        if not (result and result.nfields):
            return None
        return [((result.fname(n) or b"").decode(), result.ftype(n)) for n in range(result.nfields)]
