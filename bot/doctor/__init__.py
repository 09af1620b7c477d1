"""Checking each configured part for real, and saying the fix for each failure."""

import asyncio
import logging
from collections.abc import Awaitable

from adapters.finding import Finding, try_later
from bot import clients
from bot.clients import Service
from bot.doctor import data, hosting, model
from bot.settings import Settings
from core.db.database import Database
from core.wording.controls import MARKS, VERDICTS, WHERE_SETTINGS_ARE
from core.wording.faults import OUTAGE
from core.wording.importing import Text

log = logging.getLogger(__name__)

SECONDS = 8  # staff ask through a tool, which has ten

_FIX = try_later("Check this machine's network, and try again.")
_SERVICES = {
    "Telegram": "تليجرام",
    "WhatsApp": "واتساب",
    "Slack": "سلاك",
    "Transcriber": "الرسايل الصوتية",
    "WooCommerce": "ووكومرس",
    "Shopify": "شوبيفاي",
    "GoogleSheet": "شيت جوجل",
    "Bosta": "بوسطة",
}


async def examine(settings: Settings, db: Database, *, test_call: bool) -> list[Finding]:
    """Only a call to the model shows an empty balance or a rejected request, but it costs money."""
    # The clients are made first, so that importing an SDK takes none of a check's time.
    anthropic = clients.anthropic(settings) if settings.anthropic_api_key else None
    services: list[Service | None] = [*clients.platforms(settings), clients.transcriber(settings)]
    services += [clients.live_store(settings), clients.linked_sheet(settings)]
    services.append(clients.courier(settings))
    checking_model = model.check(anthropic, settings.hader_model, test_call=test_call)
    results = await asyncio.gather(
        _guarded(data.DATABASE, data.check(db)),
        _guarded(model.PART, checking_model, OUTAGE.fix),
        *(_guarded(_name_of(each), _check(each)) for each in services if each),
    )
    return [finding for findings in results for finding in findings] + hosting.check(settings)


def report(findings: list[Finding]) -> Text:
    """For staff, the worst come first, and each of those stands apart with its fix."""
    ranked = sorted(findings, key=lambda finding: list(MARKS).index(finding.status))
    problems = [finding.in_arabic() for finding in ranked if finding.status != "ok"]
    working = "\n".join(finding.in_arabic() for finding in ranked if finding.status == "ok")
    closing = WHERE_SETTINGS_ARE if any("خانة" in problem for problem in problems) else ""
    paragraphs = [VERDICTS[ranked[0].status], *problems, working, closing]
    return Text("\n".join(map(str, findings)), "\n\n".join(filter(None, paragraphs)))


async def _guarded(part: Text, check: Awaitable[list[Finding]], fix: Text = _FIX) -> list[Finding]:
    """A part that hangs or breaks its check must not hide the others."""
    try:
        return await asyncio.wait_for(check, SECONDS)
    except TimeoutError:
        detail = Text(f"No answer in {SECONDS} seconds.", f"استنّيت {SECONDS} ثواني ومجاليش رد.")
    except Exception as error:
        log.exception("The check of %s broke", part.english)
        detail = Text(f"The check broke ({type(error).__name__}).", "مقدرتش أكمّل الفحص.")
    return [Finding(part, "failed", detail, fix)]


async def _check(service: Service) -> list[Finding]:
    async with service:
        return await service.check()


def _name_of(service: Service) -> Text:
    name = type(service).__name__
    return Text(name, _SERVICES.get(name, name))
