"""As much of JSON Schema as the schema of WhatsApp's requests uses. Any other keyword fails."""

import re

_TYPES = {"object": dict, "array": list, "string": str, "boolean": bool}
_NOT_RULES = {"$schema", "$comment", "$defs", "title", "then", "else"}


def fits(value, schema, root=None):
    root = root or schema
    fields = value if isinstance(value, dict) else {}

    def fit(part, thing=value):
        return fits(thing, part, root)

    rules = {
        "$ref": lambda path: fit(root["$defs"][path.removeprefix("#/$defs/")]),
        "type": lambda name: isinstance(value, _TYPES[name]),
        "const": lambda only: value == only,
        "enum": lambda choices: value in choices,
        "required": lambda names: set(names) <= set(fields),
        "properties": lambda parts: all(fit(parts[k], v) for k, v in fields.items() if k in parts),
        "additionalProperties": lambda free: free or set(fields) <= set(schema["properties"]),
        "items": lambda part: all(fit(part, item) for item in value),
        "pattern": lambda pattern: re.search(pattern, value),
        **dict.fromkeys(("minLength", "minItems"), lambda least: len(value) >= least),
        **dict.fromkeys(("maxLength", "maxItems"), lambda most: len(value) <= most),
        "oneOf": lambda parts: sum(map(fit, parts)) == 1,
        "anyOf": lambda parts: any(map(fit, parts)),
        "allOf": lambda parts: all(map(fit, parts)),
        "not": lambda part: not fit(part),
        "if": lambda part: fit(schema.get("then" if fit(part) else "else", {})),
    }
    return all(rules[name](rule) for name, rule in schema.items() if name not in _NOT_RULES)
