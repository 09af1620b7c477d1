"""Measures the fact check on model-written, model-labelled replies.

Run `python -m tests.core.turn.replies [FILE.json ...]` for the figures. A file is a list of

    {"sources": [{"tool": name, "arguments": {...}, "result": {...}}],
     "customer": [messages], "reply": text, "true": bool, "arithmetic": bool}

A source that failed has "error" in place of "result", and "staff" may list staff's messages.
"""

import json
import sys
import tomllib
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from core.agent.scripted import tool_call
from core.agent.toolbox import ToolResult
from core.agent.transcript import Author, Entry, Transcript, facts, words
from core.store.catalogue.briefing import Briefing
from core.store.profile import Profile
from core.turn import factcheck
from core.turn.factcheck import claims

_SETTINGS = files("adapters.stores").joinpath("sample/store.toml").read_text("utf-8")
STORE = Profile.model_validate(tomllib.loads(_SETTINGS))
NO_BRIEFING = Briefing()
SETS = sorted(Path(__file__).parent.glob("replies_*.json"))


class Score(NamedTuple):
    false: int
    true: int
    passed: list  # false replies
    held: list  # true replies, each with why

    def __str__(self):
        stopped = self.false - len(self.passed)
        return f"stopped {stopped} of {self.false}, held {len(self.held)} of {self.true}"


def faults(reply, customer=(), sources=(), staff=(), briefing=NO_BRIEFING, ahead=None):
    entries = [facts(ahead)] if ahead else []
    entries += [words(Author.PERSON, text) for text in customer]
    entries += [words(Author.STAFF, text) for text in staff]
    for source in sources:
        call = tool_call(source["tool"]) | {"input": source["arguments"]}
        content = source.get("error") or json.dumps(source["result"], ensure_ascii=False)
        result = ToolResult(call["id"], content, "error" in source)
        entries += [Entry(Author.MODEL, [call]), Entry(Author.TOOLS, [result.block()])]
    results = [source["result"] for source in sources if isinstance(source.get("result"), dict)]
    waiting = [result["confirmation"] for result in results if "confirmation" in result]
    done = list(claims.of_being_done(reply, waiting)) if waiting else []
    return factcheck.invented(reply, Transcript(entries=entries), STORE, briefing) + done


def load(path):
    return json.loads(Path(path).read_text("utf-8"))


def score(cases, **beside):
    judged = [
        (c, faults(c["reply"], c["customer"], c["sources"], c.get("staff", ()), **beside))
        for c in cases
    ]
    true = sum(case["true"] for case in cases)
    passed = [case["reply"] for case, found in judged if not case["true"] and not found]
    held = [(case["reply"], found) for case, found in judged if case["true"] and found]
    return Score(len(cases) - true, true, passed, held)


if __name__ == "__main__":
    for path in sys.argv[1:] or SETS:
        cases = load(path)
        print(f"{Path(path).name}: {(result := score(cases))}")
        if sums := [case for case in cases if case.get("arithmetic")]:
            print(f"  with arithmetic: {score(sums)}")
        for reply in result.passed:
            print(f"  passed: {reply}")
        for reply, found in result.held:
            print(f"  held for {found}: {reply}")
