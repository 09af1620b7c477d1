"""What Meta refuses, by its documentation. With HADER_TEST_DATA, the request schema applies too."""

import json
import os
import re
from functools import cache
from pathlib import Path

from tests.standins.json_schema import fits

_DATA = os.environ.get("HADER_TEST_DATA")
_SCHEMA = _DATA and Path(_DATA).resolve() / "specs/whatsapp/written/whatsapp-send.schema.json"
_VARIABLE = re.compile(r"\{\{(\w+)\}\}")


class Rejected(Exception):
    def __init__(self, code, details="", status=400):
        super().__init__(f"{code}: {details}")
        self.code, self.status = code, status


def require(condition, details, code=100):
    if not condition:
        raise Rejected(code, details)


@cache
def schema():
    return json.loads(_SCHEMA.read_text(encoding="utf-8")) if _SCHEMA else {}


def check_request(body):
    require(fits(body, schema()), "the request doesn't fit the schema")
    require(body.get("messaging_product") == "whatsapp", "messaging_product")
    if body.get("status") == "read":
        return
    require(re.fullmatch(r"\+\d{7,15}", body.get("to", "+1234567")), "`to` takes a phone")
    _within(body.get("biz_opaque_callback_data", "none"), 512)
    content = body[body["type"]]
    match body["type"]:
        case "text":
            _within(content["body"], 4096)
        case "interactive":
            _check_interactive(content)
        case _ if "caption" in content:
            _within(content["caption"], 1024)


def is_photo(data):
    return data.startswith((b"\xff\xd8", b"\x89PNG")) and len(data) <= 5_000_000


def choices(interactive):
    action = interactive["action"]
    rows = [row for section in action.get("sections", ()) for row in section["rows"]]
    return rows or [button["reply"] for button in action.get("buttons", ())]


def check_definition(template):
    require(re.fullmatch(r"[a-z0-9_]{1,512}", template["name"]), "name")
    require(template["category"].lower() in ("utility", "marketing"), "category")
    body, labels = _body_and_labels(template)
    names = _VARIABLE.findall(body["text"])
    _within(body["text"], 1024)
    require(not re.search(r"^\W*\{\{|\}\}\W*$", body["text"]), "a variable at an end")
    require(len(body["text"].split()) > 3 * len(names), "too many variables for its length")
    require(not names or template.get("parameter_format") == "named", "parameter_format")
    samples = body.get("example", {}).get("body_text_named_params", ())
    require({each["param_name"] for each in samples if each["example"]} == set(names), "samples")
    require(len(labels) <= 10, "buttons")
    for label in labels:
        require(re.fullmatch(r"[\w ]{1,25}", label), "a label is up to 25 letters, with no emoji")


def filled(template, sent):
    """Its text and its buttons' payloads by label, as the customer gets them."""
    body, labels = _body_and_labels(template)
    given = {"body": [], "button": []}
    for component in sent.get("components", ()):
        given[component["type"]] += component["parameters"]
    values = {each["parameter_name"]: each["text"] for each in given["body"]}
    require(set(values) == set(_VARIABLE.findall(body["text"])), "parameters", 132000)
    require(len(given["button"]) == len(labels), "payloads", 132000)
    for press in given["button"]:
        _within(press["payload"], 128)
    for value in values.values():
        require(value and not re.search(r"[\n\t]| {5}", value), "white space in a value", 132018)
    text = _VARIABLE.sub(lambda name: values[name[1]], body["text"])
    _within(text, 1024)
    return text, dict(zip(labels, (each["payload"] for each in given["button"]), strict=True))


def _body_and_labels(template):
    parts = {each["type"].upper(): each for each in template["components"]}
    return parts["BODY"], [each["text"] for each in parts.get("BUTTONS", {}).get("buttons", ())]


def _check_interactive(interactive):
    _within(interactive["body"]["text"], 1024)
    offered = choices(interactive)
    most, longest, longest_id = (10, 24, 200) if interactive["type"] == "list" else (3, 20, 256)
    _within(interactive["action"].get("button", "none"), 20)
    for section in interactive["action"].get("sections", ()):
        _within(section.get("title", "none"), 24)
    require(len(offered) <= most, "too many choices")
    for field in ("id", "title"):
        require(len({each[field] for each in offered}) == len(offered), f"a repeated {field}")
    for each in offered:
        _within(each["title"], longest)
        _within(each["id"], longest_id)
        _within(each.get("description", "none"), 72)


def _within(text, most):
    require(text.strip() and len(text.encode("utf-16-le")) <= 2 * most, f"1 to {most} characters")
