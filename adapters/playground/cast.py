"""The people whom the page's user can play."""

import re
from dataclasses import dataclass

from core.mailbox.messages import Sender
from core.store.order import Order

# Two, so that one can take a case from the other, or write a note that stays internal.
STAFF = (Sender("mona", "منى"), Sender("tarek", "طارق"))


@dataclass(frozen=True)
class Customer:
    """Someone who has verified their phone already."""

    sender: Sender
    orders: list[Order]


def guest(person_id: str) -> Sender | None:
    """There is always another guest, since one who shares a phone stays verified."""
    numbered = re.fullmatch(r"guest-([0-9]{1,4})", person_id)
    return Sender(person_id, f"حساب جديد {numbered[1]}") if numbered else None
