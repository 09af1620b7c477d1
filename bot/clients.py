"""The outside services, built from the settings. Each SDK is imported only if it is needed."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Protocol, Self

from aiohttp import web
from sqlalchemy.exc import ArgumentError, DatabaseError

from adapters.finding import Finding
from adapters.speech import Transcriber
from adapters.stores.bosta import Bosta
from adapters.stores.shopify import Shopify
from adapters.stores.woocommerce import WooCommerce
from bot.errors import UserError
from bot.settings import Settings, hidden, reveal
from core.db import migrate
from core.db.database import Database, DatabaseUnavailable
from core.mailbox.channel import Accept, Channel
from core.report.overview import ReadOverview
from core.store.settings import MixedContents

if TYPE_CHECKING:
    from anthropic import AsyncAnthropic

    from adapters.stores.google_sheet import GoogleSheet


class Service(Protocol):
    """Something outside that the doctor can check. Entering it makes no network call."""

    async def check(self) -> list[Finding]: ...

    async def __aenter__(self) -> Self: ...

    async def __aexit__(self, *_: object) -> None: ...


class Platform(Service, Protocol):
    """A chat platform, as the program sees it."""

    @property
    def channel(self) -> Channel[Any]: ...

    def routes(self, accept: Accept) -> list[web.RouteDef]: ...

    async def listen(self, accept: Accept) -> None: ...


def platforms(settings: Settings, overview: ReadOverview | None = None) -> list[Platform]:
    configured: list[Platform] = []
    if settings.telegram_bot_token:
        from adapters.telegram import WEBHOOK_PATH, Telegram, TelegramSettings

        telegram = TelegramSettings(
            token=reveal(settings.telegram_bot_token),
            api_url=settings.telegram_api_url,
            webhook_url=settings.public_url and settings.public_url + WEBHOOK_PATH,
            webhook_secret=reveal(settings.telegram_webhook_secret) or None,
            sends_per_second=settings.hader_telegram_sends_per_second,
            take_over_webhook=settings.hader_telegram_take_over,
        )
        configured.append(Telegram(telegram))
    if settings.has_whatsapp:
        from adapters.whatsapp import WhatsApp, WhatsAppSettings

        whatsapp = WhatsAppSettings(
            token=reveal(settings.whatsapp_token),
            phone_number_id=settings.whatsapp_phone_number_id,
            account_id=settings.whatsapp_account_id,
            app_secret=reveal(settings.whatsapp_app_secret),
            verify_token=reveal(settings.whatsapp_verify_token),
            api_url=settings.whatsapp_api_url,
            write_first=settings.whatsapp_write_first,
            people_per_day=settings.hader_whatsapp_people_per_day,
        )
        configured.append(WhatsApp(whatsapp))
    if settings.slack_bot_token:
        from adapters.slack import Slack, SlackSettings

        slack = SlackSettings(
            bot_token=reveal(settings.slack_bot_token),
            signing_secret=reveal(settings.slack_signing_secret) or None,
            app_token=reveal(settings.slack_app_token) or None,
            api_url=f"{settings.slack_api_url}/",
            support_channel=settings.slack_support_channel,
        )
        configured.append(Slack(slack, overview))
    return configured


def anthropic(settings: Settings) -> "AsyncAnthropic":
    from anthropic import AsyncAnthropic, DefaultAioHttpClient

    # ANTHROPIC_LOG lowers these on import, and then the SDK logs customers' messages.
    for logger in ("anthropic", "httpx2"):
        logging.getLogger(logger).setLevel(logging.WARNING)
    workspace = reveal(settings.anthropic_workspace_id)
    # Each new client reads it, a `with_options` copy too, and it could add a second credential.
    with hidden("ANTHROPIC_CUSTOM_HEADERS"):
        return AsyncAnthropic(
            api_key=reveal(settings.anthropic_api_key),
            base_url=settings.anthropic_base_url,
            default_headers={"anthropic-workspace-id": workspace} if workspace else None,
            http_client=DefaultAioHttpClient(),
            open_telemetry=False,
        )


def live_store(settings: Settings) -> WooCommerce | Shopify | None:
    if settings.woocommerce_url:
        keys = reveal(settings.woocommerce_key), reveal(settings.woocommerce_secret)
        webhook_secret = reveal(settings.woocommerce_webhook_secret) or None
        return WooCommerce(settings.woocommerce_url, *keys, webhook_secret)
    if settings.shopify_url:
        keys = reveal(settings.shopify_client_id), reveal(settings.shopify_client_secret)
        return Shopify(settings.shopify_url, *keys)
    return None


def linked_sheet(settings: Settings) -> "GoogleSheet | None":
    if not (settings.google_sheet_id and settings.google_service_account_json):
        return None
    from adapters.stores.google_sheet import GoogleSheet

    key = reveal(settings.google_service_account_json)
    try:
        return GoogleSheet(settings.google_sheet_id, key, settings.google_api_url)
    except ValueError as error:
        raise UserError(str(error)) from None


def courier(settings: Settings) -> Bosta | None:
    if not settings.bosta_api_key:
        return None
    webhook_secret = reveal(settings.bosta_webhook_secret) or None
    return Bosta(settings.bosta_api_url, reveal(settings.bosta_api_key), webhook_secret)


def transcriber(settings: Settings) -> Transcriber | None:
    if not settings.transcription_url:
        return None
    key = reveal(settings.transcription_api_key) or None
    return Transcriber(settings.transcription_url, key, settings.transcription_model)


@asynccontextmanager
async def database(
    settings: Settings, *, sample: bool = False, answer_seconds: float | None = None
) -> AsyncIterator[Database]:
    """Trouble with it, here or in the block, comes out as a message for the user."""
    try:
        url, stall = settings.database(sample=sample), settings.hader_lease_seconds
        db = Database(url, stall_seconds=stall, answer_seconds=answer_seconds)
    except (ArgumentError, ValueError):
        raise UserError("DATABASE_URL can't be read. Copy it again from your host.") from None
    try:
        yield db
    except (DatabaseUnavailable, DatabaseError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise UserError(f"The database can't be used: {cause}. Check DATABASE_URL.") from None
    except (migrate.NewerDatabase, MixedContents) as error:
        raise UserError(str(error)) from None
    finally:
        db.close()


@contextmanager
def throwaway_database() -> Iterator[str]:
    with TemporaryDirectory(prefix="hader-") as folder:
        yield f"sqlite:///{folder}/hader.db"
