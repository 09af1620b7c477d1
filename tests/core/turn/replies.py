"""Measures the fact check on model-written, model-labelled replies.

Run `python -m tests.core.turn.replies` for the figures.
"""

import json
import sys
import tomllib
from importlib.resources import files
from pathlib import Path

from core.agent.scripted import tool_call
from core.agent.toolbox import ToolResult
from core.agent.transcript import Author, Entry, Transcript, words
from core.store.profile import Profile
from core.turn import factcheck

_SETTINGS = files("adapters.stores").joinpath("sample/store.toml").read_text("utf-8")
STORE = Profile.model_validate(tomllib.loads(_SETTINGS))


def invented(reply, customer="", tools=(), staff=None):
    entries = [words(Author.PERSON, customer), words(Author.STAFF, staff or "")]
    for tool in tools:
        call, failed = tool_call(tool["name"], **tool["input"]), tool.get("is_error", False)
        content = tool["result"] if failed else json.dumps(tool["result"], ensure_ascii=False)
        result = ToolResult(call["id"], content, failed)
        entries += [Entry(Author.MODEL, [call]), Entry(Author.TOOLS, [result.block()])]
    return factcheck.invented(reply, Transcript(entries=entries), STORE)


def measure(name):
    """How many replies are false and true, then the false ones passed and the true ones held."""
    cases = json.loads(Path(__file__).with_name(f"replies_{name}.json").read_text("utf-8"))
    judged = [(c, invented(c["reply"], c["customer"], c["tools"], c.get("staff"))) for c in cases]
    false = sum(bool(case["invented"]) for case in cases)
    passed = [case for case, found in judged if case["invented"] and not found]
    held = [(case, found) for case, found in judged if found and not case["invented"]]
    return false, len(cases) - false, passed, held


if __name__ == "__main__":
    for name in sys.argv[1:] or ("tuning", "unseen"):
        false, true, passed, held = measure(name)
        print(f"{name}: stopped {false - len(passed)} of {false}, held up {len(held)} of {true}")
        for case in passed:
            print(f"  passed {case['invented']}: {case['reply']}")
        for case, found in held:
            print(f"  held for {found}: {case['reply']}")
