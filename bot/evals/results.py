"""The score, and how it is shown."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from textwrap import indent

from bot.evals.player import Run


@dataclass(frozen=True)
class Results:
    runs: dict[Path, list[Run]]  # those that were played to a verdict
    k: int
    model: str
    dollars: float
    seconds: float
    stopped_because: str | None

    @property
    def pass_1(self) -> float:
        """The share of runs that passed."""
        return sum(self._passes()) / (len(self.runs) * self.k)

    @property
    def pass_k(self) -> float:
        """The share of scenarios that passed every time."""
        return self._passes().count(self.k) / len(self.runs)

    def meets(self, threshold: float) -> bool:
        return not self.stopped_because and self.pass_1 >= threshold

    def in_english(self, threshold: float) -> str:
        return "\n\n".join([*self._failures(), "\n".join(self._summary(threshold))])

    def _passes(self) -> list[int]:
        return [sum(not run.faults for run in runs) for runs in self.runs.values()]

    def _failures(self) -> Iterator[str]:
        for path, runs in self.runs.items():
            for run in runs:
                if run.faults:
                    lines = [*run.transcript, *(f"✗ {fault}" for fault in run.faults)]
                    yield f"FAILED {path}\n" + indent("\n".join(lines), "  ")

    def _averages(self) -> Iterator[str]:
        """A press, or anything else that plain code settles, is not counted as a turn."""
        runs = [run for each in self.runs.values() for run in each]
        if turns := [turn for run in runs for turn in run.turns]:
            calls = [call for turn in turns for call in turn]
            dollars = sum(call.microdollars for call in calls) / 1e6
            yield f"        ${dollars / len(turns):.4f} a turn, ${dollars / len(runs):.4f} a run"
            yield f"Calls   {len(calls) / len(turns):.2f} a turn ({len(calls)} in {len(turns)})"

    def _summary(self, threshold: float) -> Iterator[str]:
        passes, planned = self._passes(), len(self.runs) * self.k
        judged = sum(map(len, self.runs.values()))
        for (path, runs), passed in zip(self.runs.items(), passes, strict=True):
            if passed < len(runs):
                yield f"{passed} of {len(runs)} passed: {path}"
        yield f"Model   {self.model}"
        yield f"Cost    ${self.dollars:.2f}"
        yield from self._averages()
        yield f"Time    {self.seconds:.0f} s"
        if self.stopped_because:
            yield (
                f"Runs    {sum(passes)} passed, {judged - sum(passes)} failed, "
                f"{planned - judged} not finished"
            )
            yield f"No score. {self.stopped_because}"
            return
        yield f"pass^1  {self.pass_1:.1%} ({sum(passes)} of {planned} runs)"
        if self.k > 1:
            always = f"{passes.count(self.k)} of {len(passes)} scenarios passed every time"
            yield f"pass^{self.k:<2} {self.pass_k:.1%} ({always})"
        verdict = "Passed: pass^1 meets" if self.meets(threshold) else "Failed: pass^1 is below"
        yield f"{verdict} the threshold of {threshold:.1%}."
