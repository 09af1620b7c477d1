"""Values that are stored as JSON with a tag, and read back as the type that has that tag."""

from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import TypeAdapter

from core import Json

_adapter: Callable[[type], TypeAdapter[Any]] = cache(TypeAdapter)


class Tagged:
    """A direct subclass is a family, such as events. Its members are dataclasses with a tag each.

    Tags and the names of fields are stored, so those that were released must stay.
    """

    tag: ClassVar[str]
    _members: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, tag: str = "") -> None:
        if Tagged in cls.__bases__:
            cls._members = {}
        if tag:
            if tag in cls._members:
                raise TypeError(f"{cls.__name__} and {cls._members[tag].__name__} share a tag")
            cls.tag, cls._members[tag] = tag, cls

    def encode(self) -> Json:
        fields = _adapter(type(self)).dump_python(self, mode="json", exclude_defaults=True)
        return {"action": self.tag, **fields}

    @classmethod
    def decode(cls, stored: Json) -> Self:
        """A family goes by the stored tag. A member needs none."""
        member = cls if hasattr(cls, "tag") else cls._members[stored["action"]]
        value: Self = _adapter(member).validate_python(stored)
        return value
