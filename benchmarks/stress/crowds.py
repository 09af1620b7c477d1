"""Bulk work and crowds, at the platforms' real paces, beside those who must not wait."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import timedelta

from sqlalchemy import Connection, func, insert, select, update

from adapters.stores import sheets
from benchmarks.stress.shop import Shop, seconds_until
from core.db.tables.desk import cases, disclosures, periodic_jobs, reminders
from core.db.tables.mailbox import outbox
from core.egypt.cairo import local, system_clock
from core.mailbox import conversations, inbox
from core.mailbox.messages import Audience, Incoming, Outgoing, Sender
from core.reminders import ReminderDue
from core.store import profile
from core.support import flood
from tests.standins.server import eventually
from tests.standins.slack_workspace import BOT, GENERAL, SUPPORT, Message
from tests.world import AHMED

NOTICES, REMINDERS, STRANGERS, THREADS = 5_000, 2_000, 300, 300
_ROUNDS = 8  # of those who must not wait, at most


async def notices(shop: Shop) -> None:
    """5,000 notices fall due"""
    await shop.open(sample=False)
    users = _past_writers(shop, NOTICES)

    def prepare(tx: Connection) -> None:
        profile.save(tx, profile.Profile(quiet_hours=""))
        for user in users:
            _start_chat(tx, user, phone=f"+2010{user:08}")

    async def load(status: str) -> None:
        now = system_clock()
        rows = [f"{user},010{user:08},{status},{local(now).date()},685,cash" for user in users]
        sheet = "\n".join(["order,phone,status,date,total,payment", *rows]).encode()
        await sheets.import_files(shop.db, [("orders.csv", sheet)], now, dry_run=False)

    await shop.db.write(prepare)
    await load("confirmed")
    await load("shipped")
    await _judge_bulk(shop, users)


async def due_reminders(shop: Shop) -> None:
    """2,000 reminders fall due"""
    await shop.open()
    users, now = _past_writers(shop, REMINDERS), system_clock()

    def remind_all(tx: Connection) -> None:
        for user in users:
            chat = _start_chat(tx, user)
            row = {"conversation_id": chat, "owner": f"telegram:{user}", "text": "الأوردر"}
            added = tx.execute(insert(reminders).returning(reminders.c.id), row | {"due_at": now})
            inbox.post(tx, chat, ReminderDue(added.scalar_one()), now, due_at=now)

    await shop.db.write(remind_all)
    await _judge_bulk(shop, users)


async def strangers(shop: Shop) -> None:
    """300 strangers send `/human`"""
    await _ask_for_people(shop, STRANGERS)


async def more_strangers(shop: Shop) -> None:
    """600 strangers send `/human`"""
    await _ask_for_people(shop, 2 * STRANGERS)


async def retention(shop: Shop) -> None:
    """Retention deletes 300 threads"""
    desk, slack = await _Desk.open(shop), shop.world.slack
    old = [slack.say("حالة قديمة", user=BOT, channel=SUPPORT).message for _ in range(THREADS)]
    slack.posted += old
    long_ago = system_clock() - timedelta(days=1_000)

    def age(tx: Connection) -> None:
        for card in old:
            account = conversations.register(tx, "telegram", Sender(card.ts))
            address = f"{SUPPORT}:{card.ts}"
            thread = conversations.start_unheard(tx, "slack", address, Audience.STAFF)
            about = {"conversation_id": thread, "account_id": account, "made_at": long_ago}
            tx.execute(insert(disclosures), about)
            sent = {"conversation_id": thread, "body": Outgoing(card.text).encode()}
            times = dict.fromkeys(("created_at", "due_at", "settled_at"), long_ago)
            tx.execute(insert(outbox), sent | times | {"message_ids": [card.ts]})
        tx.execute(update(periodic_jobs).filter_by(name="retention").values(free_at=0))

    def left() -> int:
        return sum((SUPPORT, card.ts) in slack.messages for card in old)

    await shop.db.write(age)
    await eventually(lambda: left() < THREADS, patience=120)
    await desk.judge_while(left)
    await eventually(lambda: not left(), patience=2 * THREADS)
    deletions = len(slack.calls_to("chat.delete"))
    shop.judge(f"All were deleted, in {deletions} calls", met=deletions == THREADS)


async def _judge_bulk(shop: Shop, users: list[int]) -> None:
    chats, waits = shop.world.telegram.messages, []

    async def ask_meanwhile() -> None:
        while not all(chats[user] for user in users):
            waits.append(await shop.question_of(shop.stranger()))
            await asyncio.sleep(1)

    seconds = await seconds_until(ask_meanwhile(), lambda: True)
    await shop.caught_up()
    shop.judge_wait(f"The slowest of {len(waits)} live answers", max(waits), most=3)
    once = sum(len(chats[user]) == 1 for user in users)
    shop.judge(f"{once:,} went out once each, in {seconds:.0f} s", met=once == len(users))


async def _ask_for_people(shop: Shop, number: int) -> None:
    desk, telegram = await _Desk.open(shop), shop.world.telegram
    users = [shop.stranger() for _ in range(number)]
    crowd = asyncio.create_task(shop.deliver_all([telegram.text("/human", each) for each in users]))
    await asyncio.sleep(1)
    await desk.judge_while(lambda: not all(telegram.messages[user] for user in users))
    await crowd
    await shop.caught_up()

    told = sum(len(telegram.messages[user]) == 1 for user in users)
    opened = await shop.db.read(lambda tx: tx.execute(select(func.count(cases.c.id))).scalar_one())
    opened -= desk.cases
    shop.judge(f"{opened} cases opened and {told} told", met=opened == told == number)
    summaries = [card for card in shop.world.cards if "next_cards" in card.actions]
    # Buyers' cases have been closed by now.
    cards = sum("take_over" in card.actions for card in shop.world.cards if card is not desk.card)
    is_summarised = cards <= flood.MOST_CARDS and len(summaries) == 1
    shop.judge(f"{cards} cards and {len(summaries)} summary", met=is_summarised)
    await eventually(lambda: str(number - cards) in summaries[0].visible, patience=60)


@dataclass
class _Desk:
    """A chat that staff hold, and buyers who will ask for a person."""

    shop: Shop
    held: int
    card: Message
    buyers: list[int]
    cases: int = 1
    waits: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @classmethod
    async def open(cls, shop: Shop) -> "_Desk":
        await shop.open()
        world, held = shop.world, shop.stranger()
        await shop.answer_to(world.telegram.text("/human", held), held)
        (card,) = await eventually(lambda: world.cards)
        await shop.caught_up()
        await world.slack.deliver(world.slack.press(card, "take_over"))
        buyers = [await shop.customer() for _ in range(_ROUNDS)]
        await shop.caught_up()
        await asyncio.sleep(5)  # the channel's pace forgets these posts
        return cls(shop, held, card, buyers)

    async def judge_while(self, is_busy: Callable[[], object]) -> None:
        """Each round starts them all at once. Its six posts then take six seconds of the pace."""
        while self.buyers and (is_busy() or not self.waits):
            await asyncio.gather(
                self._time("a held customer's words", self._her_words()),
                self._time("staff's to her", self._staffs_words()),
                self._time("a question in the support channel", self._question(SUPPORT)),
                self._time("one elsewhere", self._question(GENERAL)),
                self._card_and_press(),
            )
            await asyncio.sleep(6)
        slowest = {who: max(waits) for who, waits in self.waits.items()}
        each = ", ".join(f"{who} {seconds:.1f} s" for who, seconds in slowest.items())
        finding = f"The slowest in {self.cases - 1} rounds (at most 5 s): {each}"
        self.shop.judge(finding, met=max(slowest.values()) <= 5)

    async def _time(self, who: str, wait: Awaitable[float]) -> None:
        seconds = await wait
        self.waits[who].append(seconds)

    async def _her_words(self) -> float:
        world, words = self.shop.world, f"لسه مستنية {len(self.buyers)}"
        return await seconds_until(
            self.shop.deliver(world.telegram.text(words, self.held)),
            lambda: any(words in each.visible for each in world.slack.answers(self.card)),
        )

    async def _staffs_words(self) -> float:
        world, words = self.shop.world, f"ثواني {len(self.buyers)}"
        return await seconds_until(
            world.slack.deliver(world.slack.reply(self.card, words)),
            lambda: world.telegram.messages[self.held][-1].text == words,
        )

    async def _question(self, channel: str) -> float:
        slack = self.shop.world.slack
        asked = slack.mention("الشحن بكام؟", channel=channel)
        return await seconds_until(slack.deliver(asked), lambda: slack.answers(asked))

    async def _card_and_press(self) -> None:
        world = self.shop.world

        def buyers_cards() -> list[Message]:
            return [card for card in world.cards if AHMED in card.visible]

        asking = self.shop.deliver(world.telegram.text("/human", self.buyers.pop()))
        posted = seconds_until(asking, lambda: len(buyers_cards()) == self.cases)
        await self._time("a buyer's card", posted)
        self.cases += 1
        card = buyers_cards()[-1]
        pressing = world.slack.deliver(world.slack.press(card, "close"))
        await self._time("a press", seconds_until(pressing, lambda: card.actions == ["reopen"]))


def _past_writers(shop: Shop, number: int) -> list[int]:
    users = [shop.stranger() for _ in range(number)]
    for user in users:
        shop.world.telegram.text("/start", user)  # Telegram lets no bot write first
    return users


def _start_chat(tx: Connection, user: int, phone: str | None = None) -> int:
    sender = Sender(str(user), "منى")
    conversations.register(tx, "telegram", sender, phone)
    return conversations.start(tx, Incoming("telegram", str(user), "", Audience.CUSTOMER, sender))


SCENARIOS = (notices, due_reminders, strangers, more_strangers, retention)
