"""What the Messages API refuses with a 400, apart from thinking signatures.

Some rules hold only for some models or are unconfirmed (a `system` role, a leading assistant
message). They are applied to all, so that a request which passes here is portable.
"""

import re
from itertools import groupby

from tests.standins.anthropic_images import check_images
from tests.standins.anthropic_models import MODELS
from tests.standins.anthropic_strict import check_strict_tools
from tests.standins.anthropic_wire import (
    THINKING_TYPES,
    as_blocks,
    message_blocks,
    nested_blocks,
    prompt_blocks,
    require,
    with_nested,
)

TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")
TOOL_USE_ID = re.compile(r"[a-zA-Z0-9_-]+")
SCHEMA_KEYWORDS = {
    "$defs", "$ref", "$schema", "type", "title", "description", "default", "examples", "enum",
    "const", "format", "pattern", "anyOf", "oneOf", "allOf", "not", "properties", "required",
    "additionalProperties", "propertyNames", "items", "prefixItems", "uniqueItems", "multipleOf",
    "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "minLength", "maxLength",
    "minItems", "maxItems", "minProperties", "maxProperties",
}  # fmt: skip

# A shape is (required fields, optional fields), each with its JSON type.
MARKER = {"cache_control": dict | None}
REQUEST = (
    {"model": str, "max_tokens": int, "messages": list},
    MARKER
    | dict.fromkeys(("metadata", "output_config", "thinking", "tool_choice"), dict)
    | dict.fromkeys(("inference_geo", "service_tier", "speed"), str | None)
    | {"system": str | list, "tools": list, "stop_sequences": list, "stream": bool}
    | {"container": str | dict | None, "diagnostics": dict | None},
)
MESSAGE = ({"role": str, "content": str | list}, {})
TOOL = (
    {"name": str, "input_schema": dict},
    MARKER
    | {"type": str | None, "description": str, "strict": bool, "input_examples": list}
    | {"allowed_callers": list, "defer_loading": bool, "eager_input_streaming": bool | None},
)
BLOCKS = {
    "text": ({"type": str, "text": str}, MARKER | {"citations": list | None}),
    "image": ({"type": str, "source": dict}, MARKER | {"transformations": dict | None}),
    "document": (
        {"type": str, "source": dict},
        MARKER | {"citations": dict | None, "context": str | None, "title": str | None},
    ),
    "thinking": ({"type": str, "thinking": str, "signature": str}, {}),
    "redacted_thinking": ({"type": str, "data": str}, {}),
    "tool_use": (
        {"type": str, "id": str, "name": str, "input": dict},
        MARKER | {"caller": dict, "toolset_name": str | None},
    ),
    "tool_result": (
        {"type": str, "tool_use_id": str},
        MARKER
        | {"content": str | list, "is_error": bool, "status": str, "toolset_name": str | None},
    ),
}
BLOCKS_ALLOWED_IN = {
    "system": ("text",),
    "user": ("text", "image", "document", "tool_result"),
    "assistant": ("text", "tool_use", *THINKING_TYPES),
    "tool_result": ("text", "image", "document"),
}


def check_envelope(body):
    """Enough to look the model up."""
    _check_shape("body", body, REQUEST)


def check_request(body, scripted):
    """`scripted` lists blocks that the stand-in sent: the API knows its own new types and keys."""
    _check_settings(body, MODELS[body["model"]])
    _check_tools(body.get("tools", []))
    for i, block in enumerate(as_blocks(body.get("system") or [])):
        _check_block(f"system.{i}", "system", block)
    _check_messages(body["messages"], scripted)
    _check_tool_rounds(body)
    blocks = [(path, block) for path, _, block in with_nested(prompt_blocks(body))]
    _check_breakpoints([*blocks, ("body", body)])
    check_images({path: block["source"] for path, block in blocks if block.get("type") == "image"})


def _check_shape(path, value, shape):
    required, optional = shape
    require(isinstance(value, dict), path, "Input should be an object")
    for key in required:
        require(key in value, f"{path}.{key}", "Field required")
    for key, field in value.items():
        expected = required.get(key) or optional.get(key)
        require(expected, f"{path}.{key}", "Extra inputs are not permitted")
        require(isinstance(field, expected), f"{path}.{key}", "Input has the wrong type")


def _check_settings(body, model):
    require(not body.get("stream"), "stream", "the stand-in does not stream")
    require(0 <= body["max_tokens"] <= model.output_tokens, "max_tokens", "out of range")

    thinking = body.get("thinking", {"type": model.thinking_on}).get("type")
    require(thinking in model.thinking_types, "thinking.type", "not supported for this model")
    effort = body.get("output_config", {}).get("effort")
    efforts = model.efforts if thinking == "adaptive" else model.efforts[:3]
    require(effort is None or effort in efforts, "output_config.effort", "not supported")

    choice = body.get("tool_choice", {"type": "auto"}).get("type")
    choices = ("auto", "none", "any", "tool") if model.forces_tools else ("auto", "none")
    require(choice in choices, "tool_choice.type", "not supported for this model")


def _check_tools(tools):
    for i, tool in enumerate(tools):
        path = f"tools.{i}"
        _check_shape(path, tool, TOOL)
        require(TOOL_NAME.fullmatch(tool["name"]), path, f"name should match {TOOL_NAME.pattern}")
        schema = tool["input_schema"]
        require(schema.get("type") == "object", path, "input_schema.type should be 'object'")
        require(
            schema.keys().isdisjoint(("oneOf", "allOf", "anyOf")),
            path,
            "input_schema does not support oneOf, allOf, or anyOf at the top level",
        )
        _check_keywords(f"{path}.input_schema", schema)
    names = {tool["name"] for tool in tools}
    require(len(names) == len(tools), "tools", "Tool names must be unique")
    check_strict_tools(tools)


def _check_keywords(path, schema):
    unknown = schema.keys() - SCHEMA_KEYWORDS
    require(not unknown, path, f"keywords that are not JSON Schema's: {sorted(unknown)}")
    named = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for inner in (*named, *schema.get("anyOf", ()), *schema.get("oneOf", ()), schema.get("items")):
        if isinstance(inner, dict):
            _check_keywords(path, inner)


def _check_messages(messages, scripted):
    require(messages, "messages", "at least one message is required")
    require(len(messages) <= 100_000, "messages", "too many messages")
    for i, message in enumerate(messages):
        path = f"messages.{i}"
        _check_shape(path, message, MESSAGE)
        role, blocks = message["role"], as_blocks(message["content"])
        require(role in ("user", "assistant"), path, f"Unexpected role '{role}'")
        require(message["content"], path, "all messages must have non-empty content")
        for j, block in enumerate(blocks):
            if role == "assistant" and block in scripted:
                _check_content(f"{path}.content.{j}", role, block)
            else:
                _check_block(f"{path}.content.{j}", role, block)
        require(
            blocks[-1]["type"] not in THINKING_TYPES,
            path,
            "The final block in an assistant message cannot be `thinking`",
        )
    require(messages[0]["role"] == "user", "messages", "first message must use the 'user' role")


def _check_block(path, place, block):
    require(isinstance(block, dict), path, "Input should be an object")
    kind = block.get("type")
    require(kind in BLOCKS_ALLOWED_IN[place], path, f"`{kind}` is not allowed in {place} content")
    _check_shape(path, block, BLOCKS[kind])
    _check_content(path, place, block)


def _check_content(path, place, block):
    match block["type"]:
        case "text":
            require(block["text"].strip(), path, "text blocks must contain non-whitespace text")
            if block.get("citations"):
                require(place == "assistant", path, "citations belong on assistant text")
        case "tool_use":
            require(TOOL_USE_ID.fullmatch(block["id"]), path, "malformed `tool_use` id")
        case "tool_result":
            _check_result(path, block)


def _check_result(path, block):
    both = "status" in block and "is_error" in block
    require(not both, path, "`status` and `is_error` cannot be sent together")
    for i, inner in enumerate(nested_blocks(block)):
        _check_block(f"{path}.content.{i}", "tool_result", inner)
    if block.get("is_error") or block.get("status") == "failed":
        require(block.get("content"), path, "content cannot be empty if `is_error` is true")
        all_text = all(inner["type"] == "text" for inner in nested_blocks(block))
        require(all_text, path, "all content must be type `text` if `is_error` is true")


def _check_tool_rounds(body):
    used_ids = set()
    unanswered = {}
    for role, turn in groupby(message_blocks(body), key=lambda item: item[1]):
        for path, _, block in turn:
            if block["type"] == "tool_use":
                require(body.get("tools"), path, "tool blocks need the `tools` parameter")
                require(block["id"] not in used_ids, path, "`tool_use` ids must be unique")
                used_ids.add(block["id"])
                unanswered[block["id"]] = path
            elif block["type"] == "tool_result":
                require(
                    unanswered.pop(block["tool_use_id"], None),
                    path,
                    "unexpected `tool_use_id`: each `tool_result` must answer one `tool_use` "
                    "in the previous message, once",
                )
            elif role == "user":
                _require_answered(unanswered)
        if role == "user":
            _require_answered(unanswered)
    _require_answered(unanswered)


def _require_answered(unanswered):
    require(
        not unanswered,
        next(iter(unanswered.values()), None),
        "`tool_use` ids were found without `tool_result` blocks immediately after: "
        + ", ".join(unanswered),
    )


def _check_breakpoints(holders):
    lifetimes = []
    for path, holder in holders:
        if (marker := holder.get("cache_control")) is not None:
            ttl = marker.get("ttl", "5m")
            known = marker.get("type") == "ephemeral" and ttl in ("5m", "1h")
            require(known, path, "malformed cache_control")
            require(ttl == "5m" or "5m" not in lifetimes, path, "ttl '1h' must not follow '5m'")
            lifetimes.append(ttl)
            require(len(lifetimes) <= 4, path, "A maximum of 4 blocks may have cache_control")
