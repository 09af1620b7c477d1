"""Customers who want more pieces between them than the store has, and what came of it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from random import Random

from sqlalchemy import Connection

from benchmarks.chaos.chats import CustomerChat, insist
from benchmarks.chaos.services import IN_STOCK, SKU, TO_BUY
from benchmarks.chaos.verdict import Verdict
from core.store import orders
from core.store.catalogue import products
from core.store.orders import Viewer
from tests.standins.server import eventually


class Buyer:
    def __init__(self, chat: CustomerChat, pieces: int) -> None:
        self.chat, self.marks, self.pieces = chat, chat.marks, pieces
        self.events, self.has_pressed = 0, False

    async def choose(self, urls: Sequence[str], dice: Random) -> None:
        """Up to her summary, which a fault may keep from her."""
        if contact := self.chat.prove_phone():
            await insist(contact, urls, dice)
            await eventually(self.chat.replies, patience=60)
            self.events += 1
        await insist(self.chat.write(f"{TO_BUY} {self.pieces} {self.marks[0]}"), urls, dice)
        self.events += 1
        with suppress(TimeoutError):
            await eventually(self._yes_buttons, patience=60)

    async def talk(
        self, marks: Sequence[str], urls: Sequence[str], seconds: float, dice: Random
    ) -> None:
        """In her one round she presses twice, and each press is delivered twice."""
        if not (marks and (buttons := self._yes_buttons())):
            return
        await asyncio.sleep(dice.uniform(0.3, 0.9) * seconds)  # when the blow falls
        presses = [self.chat.press(*buttons[0]) for _ in range(2)]
        await asyncio.gather(*(insist(press, urls, dice) for press in presses * 2))
        self.events, self.has_pressed = self.events + len(presses), True

    def _yes_buttons(self) -> list[tuple[object, str]]:
        return [
            (message, data)
            for message in self.chat.shown()
            for data in message.buttons.values()
            if data.startswith("confirm:")
        ]


def judge(tx: Connection, verdict: Verdict, buyers: Sequence[Buyer]) -> None:
    """Whoever presses gets an order for as long as the stock lasts."""
    hers = {buyer: orders.owned_by(tx, Viewer(phone=buyer.chat.phone), most=9) for buyer in buyers}
    placed = [order for each in hers.values() for order in each]
    sold = sum(item.quantity for order in placed for item in order.items)
    left = products.by_skus(tx, [SKU])[SKU].stock or 0
    pressed = [buyer for buyer in buyers if buyer.has_pressed]
    refused = [buyer for buyer in pressed if not hers[buyer]]
    faults = {
        "orders lost": sum(buyer.pieces <= left for buyer in refused),
        "orders placed twice": sum(len(each) > 1 for each in hers.values()),
        "pieces oversold": max(0, sold - IN_STOCK),
        "pieces miscounted": abs(IN_STOCK - sold - left),
        "orders never announced": sum(
            order.number not in "".join(buyer.chat.replies())
            for buyer in buyers
            for order in hers[buyer]
        ),
    }
    verdict.faults.update(faults)
    verdict.figures.update({"orders": len(placed), "buyers turned away": len(refused)})
    verdict.figures["buyers who pressed"] = len(pressed)
