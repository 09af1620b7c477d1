"""`hader report`: in the terminal, as JSON, or as a page."""

import json
import sys
from pathlib import Path

from bot import clients
from bot.errors import UserError
from bot.report import page, terminal
from bot.settings import Settings
from core import report
from core.db import migrate
from core.egypt.cairo import system_clock
from core.store import profile


async def run(
    settings: Settings, *, days: int, as_json: bool, html: Path | None, sample: bool
) -> None:
    async with clients.database(settings, sample=sample) as db:
        await db.write(migrate.upgrade)
        built = await report.build(db, days, system_clock())
        store = await db.read(profile.load)
    if html:
        _save(html, page.render(built, store.name))
    if as_json:
        print(json.dumps(built.as_json(), ensure_ascii=False, indent=2))
    elif not html:
        terminal.show(built)


def _save(path: Path, text: str) -> None:
    try:
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise UserError(f"{path} can't be written: {error.strerror}.") from None
    print(f"Wrote {path}. Open it in a browser.", file=sys.stderr)
