"""The models that the stand-in knows. What is unconfirmed for a model is taken as unsupported."""

from dataclasses import dataclass, replace

EFFORTS = ("low", "medium", "high", "xhigh", "max")


@dataclass(frozen=True)
class Model:
    least_cached_tokens: int = 1024
    thinking_off: str | None = None
    forces_tools: bool = False
    thinking_on: str = "adaptive"  # only an adaptive model thinks unasked
    efforts: tuple = EFFORTS
    context_tokens: int = 1_000_000
    output_tokens: int = 128_000
    lifecycle: str = "active"

    @property
    def thinking_types(self):
        return {self.thinking_on, self.thinking_off} - {None}


_OLDER = Model(4096, "disabled", True, "enabled", (), context_tokens=200_000, output_tokens=64_000)
MODELS = {
    "claude-haiku-4-5": _OLDER,
    "claude-haiku-4-5-20251001": _OLDER,
    "claude-opus-4-5": replace(_OLDER, efforts=EFFORTS[:3], lifecycle="deprecated"),
    "claude-sonnet-5": Model(thinking_off="disabled", forces_tools=True),
    "claude-sonnet-5-5": Model(512, thinking_off="between_tools"),
    "claude-sonnet-5-6": Model(),
    "claude-haiku-5-5": Model(512, thinking_off="disabled"),
    "claude-opus-5-5": Model(512),
    "claude-opus-5-6": Model(),
    "claude-fable-5-1": Model(),
    "claude-fable-5-2": Model(512),
}


def describe(model_id):
    """The body of `GET /v1/models/{id}`."""
    model = MODELS[model_id]
    _, line, *version = model_id.split("-")
    yes, no = {"supported": True}, {"supported": False}
    thinking = {
        kind: yes if kind in model.thinking_types else no
        for kind in ("adaptive", "between_tools", "disabled", "enabled")
    }
    return {
        "type": "model",
        "id": model_id,
        "display_name": f"Claude {line.title()} {'.'.join(version)}",
        "line": line,
        "lifecycle": model.lifecycle,
        "created_at": "1970-01-01T00:00:00Z",  # The API's way to say that the date is unknown.
        "deprecated_at": None,
        "retires_at": None,
        "max_input_tokens": model.context_tokens,
        "max_tokens": model.output_tokens,
        "capabilities": {
            # These describe the stand-in rather than the model.
            **dict.fromkeys(("async_tools", "batch", "citations", "code_execution"), no),
            **dict.fromkeys(("context_management", "server_tools"), no),
            **dict.fromkeys(("image_input", "pdf_input", "structured_outputs"), yes),
            "effort": {"supported": bool(model.efforts)}
            | {level: yes if level in model.efforts else no for level in EFFORTS},
            "thinking": yes | {"types": thinking},
        },
    }
