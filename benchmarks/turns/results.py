"""The Markdown that a run prints."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from benchmarks.turns.stage import DATABASES


@dataclass
class Results:
    _targets: dict[tuple[str, str], dict[str, str]] = field(default_factory=dict)
    _tables: list[str] = field(default_factory=list)
    all_met: bool = True

    def judge(self, figure: str, target: str, database: str, measured: str, met: bool) -> None:
        self.all_met &= met
        verdict = "met" if met else "**missed**"
        self._targets.setdefault((figure, target), {})[database] = f"{measured}: {verdict}"

    def add_table(self, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
        self._tables.append(_table(head, rows))

    def __str__(self) -> str:
        rows = [[*about, *_cells(measured)] for about, measured in self._targets.items()]
        targets = [_table(["Figure", "Target", *DATABASES], rows)] if rows else []
        return "\n\n".join(targets + self._tables)


def _cells(measured: Mapping[str, str]) -> list[str]:
    return [measured.get(database, "") for database in DATABASES]


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [f"| {' | '.join(row)} |" for row in (head, *rows)]
    return "\n".join([lines[0], "|---" * len(head) + "|", *lines[1:]])
