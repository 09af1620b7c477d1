"""The one place where the parts are put together, for production and for tests."""

from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from adapters import photo_hosts
from adapters.stores import sample as sample_store
from adapters.stores.bosta import Bosta
from adapters.stores.sheets.loader import Loader
from adapters.stores.shopify import Shopify
from adapters.stores.woocommerce import WooCommerce
from bot import clients, doctor
from bot.clients import Platform
from bot.settings import Settings, other_variables
from core.agent.model import Model
from core.agent.outage import OutageGuard
from core.agent.toolbox import Toolbox, ToolFunction
from core.apart.room import Room
from core.context import Desk, Services
from core.db import migrate
from core.db.database import Database
from core.egypt.cairo import Clock, system_clock
from core.mailbox.allowance import Limits
from core.mailbox.channel import Channel
from core.mailbox.conversations import Conversation
from core.mailbox.messages import Audience
from core.mailbox.pool import Scope
from core.report import overview
from core.store.sync import notices
from core.store.sync.live_sync import Sync
from core.store.sync.parcel_sync import ParcelSync
from core.tools import sets
from core.turn.engine import Engine
from core.turn.media import Media
from core.turn.product_photos import PhotoFetcher
from core.turn.worker import Worker
from core.wording.importing import Text

if TYPE_CHECKING:
    from adapters.stores.google_sheet import GoogleSheet

ANSWER_SECONDS = 25  # for each statement: twice the slowest of a large store's report


@dataclass(frozen=True)
class Local:
    """Stands in for the chat platforms, which the process then neither hears nor speaks to."""

    channel: Channel[Any]
    support_channel: str | None = None  # the address of its support channel, if it has one
    address: str | None = None  # the only conversation to work on


@dataclass(frozen=True)
class Program:
    settings: Settings
    db: Database
    desk: Desk
    engine: Engine
    worker: Worker
    platforms: Sequence[Platform]
    store: WooCommerce | Shopify | None
    sheet: "GoogleSheet | None"
    sync: Sync | None
    loader: Loader
    courier: Bosta | None
    parcels: ParcelSync | None


@asynccontextmanager
async def wire(
    settings: Settings,
    *,
    sample: bool = False,
    sample_phone: str | None = None,
    local: Local | None = None,
    model: Model | None = None,
    extra_tools: Sequence[ToolFunction] = (),
    clock: Clock = system_clock,
) -> AsyncIterator[Program]:
    """A migrated database and an engine that is ready to run."""
    async with AsyncExitStack() as stack:
        database = clients.database(settings, sample=sample, answer_seconds=ANSWER_SECONDS)
        db = await stack.enter_async_context(database)
        await prepare(db, clock(), sample=sample, sample_phone=sample_phone)

        if model is None and settings.anthropic_api_key:
            from core.agent.claude import Claude

            client = await stack.enter_async_context(clients.anthropic(settings))
            model = OutageGuard(Claude(client, settings.hader_model))

        # The sample store is never mixed with a real one, whatever `.env` holds.
        store = None if sample else clients.live_store(settings)
        sheet = None if sample else clients.linked_sheet(settings)
        courier = None if sample else clients.courier(settings)
        transcriber = clients.transcriber(settings)
        for service in filter(None, (store, sheet, courier, transcriber)):
            await stack.enter_async_context(service)
        sync = Sync(db, clock, store) if store else None
        parcels = ParcelSync(db, clock, courier) if courier else None
        room = Room(other_variables())
        loader = Loader(db, room)
        media = Media(room, transcriber.transcribe if transcriber else None)
        store_url = settings.woocommerce_url if store else None  # Shopify's photos are public
        photos = PhotoFetcher(db, clock, room, partial(photo_hosts.download, store_url=store_url))
        stack.push_async_callback(photos.close)

        desk = desk_of(settings)
        if local:
            platforms, channels = [], {local.channel.name: local.channel}
            desk = replace(
                desk,
                platform=local.channel.name,
                support_channel=local.support_channel,
                approvers=frozenset(),
            )
        else:
            configured = clients.platforms(settings, lambda: db.read(overview.build, clock()))
            platforms = [await stack.enter_async_context(platform) for platform in configured]
            channels = {platform.channel.name: platform.channel for platform in platforms}
            willing = (name for name, channel in channels.items() if channel.writes_first)
            await db.write(notices.write_first_on, next(willing, ""))

        async def diagnose() -> Text:
            return doctor.report(await doctor.examine(settings, db, test_call=True))

        async def start_link(payload: str) -> str | None:
            links = [await channel.start_link(payload) for channel in channels.values()]
            return next(filter(None, links), None)

        def is_direct(conversation: Conversation) -> bool:
            return channels[conversation.channel].is_direct(conversation.address)

        tools = {
            Audience.CUSTOMER: Toolbox([*sets.CUSTOMER, *extra_tools]),
            Audience.STAFF: Toolbox([*sets.STAFF, *extra_tools]),
        }
        services = Services(
            db,
            clock,
            desk,
            loader.load,
            sync,
            diagnose,
            start_link,
            loader.export,
            is_direct,
            photos.fetch,
            channels,
        )
        worker = Worker(services, model, tools, media)
        engine = Engine(
            worker,
            Scope(channels, local.address if local else None),
            Limits(settings.hader_messages_per_minute, settings.hader_messages_per_day),
            lease_seconds=settings.hader_lease_seconds,
            concurrent_turns=settings.hader_concurrent_turns,
        )
        yield Program(
            settings,
            db,
            desk,
            engine,
            worker,
            platforms,
            store,
            sheet,
            sync,
            loader,
            courier,
            parcels,
        )


async def prepare(
    db: Database, now: datetime, *, sample: bool, sample_phone: str | None = None
) -> None:
    await db.write(migrate.upgrade)
    if sample:
        await sample_store.load(db, now, sample_phone)


def desk_of(settings: Settings) -> Desk:
    return Desk(
        platform="slack",
        support_channel=settings.slack_support_channel,
        approvers=settings.approvers,
        daily_budget_usd=settings.hader_daily_budget_usd,
        customer_budget_usd=settings.hader_customer_budget_usd,
        retention_days=settings.hader_retention_days,
        files_megabytes=settings.hader_files_megabytes,
    )
