"""Keeping an import's many records compressed, in a fraction of the memory."""

import pickle
import zlib
from collections.abc import Iterator, Mapping, MutableMapping
from typing import TypeVar

K = TypeVar("K")
T = TypeVar("T")

_WINDOW = -12  # zlib's: 4 kB, and no header


class Packed(MutableMapping[K, T]):
    """Like a dict, except that what is read from it is a copy."""

    def __init__(self, like: Mapping[K, T] | None = None) -> None:
        """A value that `like` has under the same key is not kept a second time."""
        self._like = like or {}
        self._packed: dict[K, bytes] = {}  # empty for such a value
        self._example = b""  # the first one, with which the rest have most in common

    def __setitem__(self, key: K, value: T) -> None:
        if key in self._like and self._like[key] == value:
            self._packed[key] = b""
            return
        pickled = pickle.dumps(value)
        self._example = self._example or pickled
        packer = zlib.compressobj(wbits=_WINDOW, memLevel=4, zdict=self._example)
        self._packed[key] = packer.compress(pickled) + packer.flush()

    def __getitem__(self, key: K) -> T:
        if not (packed := self._packed[key]):
            return self._like[key]
        value: T = pickle.loads(zlib.decompressobj(_WINDOW, self._example).decompress(packed))
        return value

    def __delitem__(self, key: K) -> None:
        del self._packed[key]

    def __contains__(self, key: object) -> bool:
        return key in self._packed

    def __iter__(self) -> Iterator[K]:
        return iter(self._packed)

    def __len__(self) -> int:
        return len(self._packed)
