"""Measures the fact check on model-written, model-labelled replies.

Run `python -m tests.core.turn.replies [FILE.json ...]` for the figures. A file is a list of

    {"sources": [{"tool": name, "arguments": {...}, "result": {...}}],
     "customer": [messages], "reply": text, "true": bool, "arithmetic": bool}

A source that failed has "error" in place of "result", and "staff" may list staff's messages.
"""

import asyncio
import json
import sys
import tomllib
from contextlib import closing
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from adapters.stores import sample
from bot.evals import stage
from bot.evals.player import play
from bot.evals.scenario import Scenario
from core.agent.scripted import ScriptedModel, tool_call
from core.agent.toolbox import ToolResult
from core.agent.transcript import Author, Entry, Transcript, facts, words
from core.db.database import Database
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


async def beside_the_sample():
    """The sample store's prompt, and the facts that go with a message of its first customer's."""
    greeting = Scenario.model_validate(
        {"who": sample.PHONE, "step": [{"write": "سلام", "case": False}]}
    )
    async with stage.prepared() as store:
        run = await play(greeting, store, ScriptedModel("أهلًا"))
        with closing(Database(store.url)) as db:
            return await db.read(Briefing.read, store.now.date()), run.ahead


if __name__ == "__main__":
    policies, orders = asyncio.run(beside_the_sample())
    for path in sys.argv[1:] or SETS:
        cases = load(path)
        print(f"{Path(path).name}: {(result := score(cases))}")
        print(f"  beside the sample's policies: {score(cases, briefing=policies)}")
        print(f"  and four orders too: {score(cases, briefing=policies, ahead=orders)}")
        if sums := [case for case in cases if case.get("arithmetic")]:
            print(f"  with arithmetic: {score(sums)}")
        for reply in result.passed:
            print(f"  passed: {reply}")
        for reply, found in result.held:
            print(f"  held for {found}: {reply}")
