"""Token estimates and the prompt cache: good for comparing hit rates, not for predicting a bill."""

import hashlib
import json
import time

from tests.standins.anthropic_images import image_tokens
from tests.standins.anthropic_models import MODELS
from tests.standins.anthropic_wire import (
    THINKING_TYPES,
    nested_blocks,
    prompt_blocks,
    require,
    unmarked,
)

BYTES_PER_TOKEN = 4
LOOK_BACK_BLOCKS = 20
LIFETIME_SECONDS = {"5m": 300, "1h": 3600}

# Unlike a signature, the cache does depend on key order.
_as_sent = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode


def estimate_tokens(block):
    if block.get("type") == "image":
        return image_tokens(block["source"])
    if nested := nested_blocks(block):
        return sum(map(estimate_tokens, nested))
    return len(_as_sent(block).encode()) // BYTES_PER_TOKEN


class Prompt:
    """A request as the cache sees it: a (key, tokens) prefix per block, and the breakpoints."""

    def __init__(self, body):
        model = MODELS[body["model"]]
        self.least_cached_tokens = model.least_cached_tokens
        self.prefixes = []
        self.breakpoints = {}
        self.tokens = 0
        running = hashlib.sha256(body["model"].encode())
        # Changing one of these loses the cached messages, but not the tools or the system prompt.
        settings = _as_sent([body.get(key) for key in ("tool_choice", "thinking", "output_config")])
        for position, (_, role, block) in enumerate(prompt_blocks(body)):
            for part in (*nested_blocks(block), block):
                if marker := part.get("cache_control"):
                    self.breakpoints[position] = marker.get("ttl", "5m")
            if block.get("type") not in THINKING_TYPES:
                last_cacheable = position
            content = unmarked(block)
            context = role if role in ("tools", "system") else role + settings
            running.update((context + _as_sent(content)).encode())
            self.tokens += estimate_tokens(content)
            self.prefixes.append((running.digest(), self.tokens))
        if marker := body.get("cache_control"):
            self.breakpoints[last_cacheable] = marker.get("ttl", "5m")
        require(self.tokens <= model.context_tokens, "messages", "prompt is too long")


class PromptCache:
    """Entries are written at breakpoints only, and found by looking back from a breakpoint."""

    def __init__(self):
        self.clock = time.monotonic
        self._entries = {}

    def charge(self, prompt):
        """Read and write the cache, and return the input half of `usage`."""
        now = self.clock()
        read = cached = max((self._read(prompt, at, now) for at in prompt.breakpoints), default=0)
        written = dict.fromkeys(LIFETIME_SECONDS, 0)
        for position, ttl in prompt.breakpoints.items():
            key, tokens = prompt.prefixes[position]
            if tokens >= prompt.least_cached_tokens:
                self._entries[key] = (now, LIFETIME_SECONDS[ttl])
                written[ttl] += max(0, tokens - cached)
                cached = max(cached, tokens)
        return {
            "input_tokens": prompt.tokens - cached,
            "cache_read_input_tokens": read,
            "cache_creation_input_tokens": cached - read,
            "cache_creation": {f"ephemeral_{ttl}_input_tokens": n for ttl, n in written.items()},
        }

    def _read(self, prompt, position, now):
        for key, tokens in reversed(prompt.prefixes[: position + 1][-LOOK_BACK_BLOCKS:]):
            last_used, lifetime = self._entries.get(key, (now, 0))
            if now - last_used < lifetime:
                self._entries[key] = (now, lifetime)
                return tokens
        return 0
