"""Checking each configured part for real, and saying the fix for each failure."""

import asyncio
from collections.abc import Awaitable

from sqlalchemy.exc import DatabaseError

from adapters.finding import Finding
from bot import clients
from bot.clients import Service
from bot.settings import Settings
from core.agent.model import ModelError, Request
from core.agent.prices import PRICES
from core.db import migrate
from core.db.database import Database, DatabaseUnavailable
from core.store import counts

_SECONDS = 8  # staff ask through a tool, which has ten


async def examine(settings: Settings, db: Database) -> list[Finding]:
    checks = [_within_time("Database", _database(db)), _within_time("Model", _model(settings))]
    services: list[Service | None] = [*clients.platforms(settings), clients.transcriber(settings)]
    services += [clients.live_store(settings), clients.linked_sheet(settings)]
    checks += [_within_time(type(each).__name__, _service(each)) for each in services if each]
    results = await asyncio.gather(*checks)
    return [finding for findings in results for finding in findings] + _settings(settings)


async def _within_time(part: str, check: Awaitable[list[Finding]]) -> list[Finding]:
    try:
        return await asyncio.wait_for(check, _SECONDS)
    except TimeoutError:
        fix = "Check this machine's network, and try again."
        return [Finding(part, "failed", f"No answer in {_SECONDS} seconds.", fix)]


async def _service(service: Service) -> list[Finding]:
    async with service:
        return await service.check()


def _settings(settings: Settings) -> list[Finding]:
    findings = [Finding("Settings", "failed", problem) for problem in settings.half_configured()]
    if not settings.telegram_bot_token:
        fix = "Get a token from @BotFather and set TELEGRAM_BOT_TOKEN (docs/telegram.md)."
        findings.append(Finding("Telegram", "warning", "Not set up: customers can't write.", fix))
    if not settings.slack_bot_token:
        fix = "Make an app from `hader slack-manifest` and set SLACK_BOT_TOKEN (docs/slack.md)."
        findings.append(Finding("Slack", "warning", "Not set up: staff can't be reached.", fix))
    return findings + _host(settings) if settings.on_paas else findings


def _host(settings: Settings) -> list[Finding]:
    findings = []
    if settings.telegram_bot_token and not settings.public_url:
        detail = "It polls Telegram, so any other machine with this token can take its messages."
        fix = "Set PUBLIC_URL to this service's HTTPS address, and it will use a webhook."
        findings.append(Finding("Host", "warning", detail, fix))
    if not settings.database_url:
        detail = "It wipes its disk at every deploy, and the SQLite database with it."
        findings.append(Finding("Host", "warning", detail, "Add PostgreSQL and set DATABASE_URL."))
    return findings


async def _database(db: Database) -> list[Finding]:
    try:
        is_current = await db.read(migrate.is_current)
    except (DatabaseUnavailable, DatabaseError) as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        fix = "Check DATABASE_URL, and that the database is running."
        return [Finding("Database", "failed", f"It can't be used: {cause}.", fix)]
    except migrate.NewerDatabase as error:
        return [Finding("Database", "failed", str(error))]
    if not is_current:
        fix = "Run `hader migrate`. `hader serve` also does it."
        return [Finding("Database", "warning", "It has migrations to run.", fix)]
    kind = "SQLite" if db.is_sqlite else "PostgreSQL"
    working = Finding("Database", "ok", f"{kind}, fully migrated.")
    return [working, *_store(await db.read(counts.of_store))]


def _store(stock: counts.StoreCounts) -> list[Finding]:
    load = "Load it with `hader import`, or try the sample store with --sample."
    if not stock.orders:
        return [Finding("Store", "warning", "There are no orders.", load)]
    kind = "The sample store" if stock.is_sample else "Your store"
    findings = [Finding("Store", "ok", f"{kind}: {stock.orders} orders, {stock.rates} rates.")]
    if not stock.has_phone:
        detail = "It has no phone to give customers when the bot can't help."
        findings.append(Finding("Store", "warning", detail, "Set `phone` in store.toml."))
    if not stock.rates:
        findings.append(Finding("Store", "warning", "There are no shipping prices.", load))
    if unseen := stock.orders - stock.orders_with_phone:
        detail = f"{unseen} orders have no usable phone, so their customers can't see them."
        findings.append(Finding("Store", "warning", detail, "Correct the phones at the source."))
    return findings


async def _model(settings: Settings) -> list[Finding]:
    if not settings.anthropic_api_key:
        fix = "Make a key at platform.claude.com and set ANTHROPIC_API_KEY."
        return [Finding("Model", "warning", "There is no key, so the limited mode answers.", fix)]
    import anthropic

    name = settings.hader_model
    try:
        async with clients.anthropic(settings, retries=0) as client:
            model = await client.models.retrieve(name)
    except (anthropic.AuthenticationError, anthropic.PermissionDeniedError):
        fix = "Make a new key at platform.claude.com and set ANTHROPIC_API_KEY."
        return [Finding("Model", "failed", "Anthropic refused the key.", fix)]
    except anthropic.NotFoundError:
        fix = f"Set HADER_MODEL to one of {', '.join(PRICES)}."
        return [Finding("Model", "failed", f"Anthropic has no model {name}.", fix)]
    except anthropic.APIError as error:
        fix = "Check ANTHROPIC_BASE_URL, your billing and status.claude.com."
        return [
            Finding("Model", "failed", f"Anthropic can't be used: {type(error).__name__}.", fix)
        ]
    if not isinstance(model, anthropic.types.ModelInfo):
        detail = "What answered is not Anthropic's API."
        return [Finding("Model", "failed", detail, "Correct or unset ANTHROPIC_BASE_URL.")]
    if model.lifecycle in ("deprecated", "retired"):
        detail, fix = f"{name} is {model.lifecycle}.", "Set HADER_MODEL to a newer model."
        return [
            Finding("Model", "failed" if model.lifecycle == "retired" else "warning", detail, fix)
        ]
    return [Finding("Model", "ok", f"The key works, and {name} is available.")]


async def credit(settings: Settings) -> list[Finding]:
    """Only a real call shows an empty balance. It costs a little, so `serve` doesn't make it."""
    from core.agent.claude import Claude

    request = Request("Answer in one word.", [], [{"role": "user", "content": "Hi"}], max_tokens=16)
    try:
        async with clients.anthropic(settings) as client:
            await Claude(client, settings.hader_model).reply(request)
    except ModelError as error:
        fix = "Check your credit and spend limits at platform.claude.com."
        return [Finding("Model", "failed", f"A test call failed: {error}.", fix)]
    return []
