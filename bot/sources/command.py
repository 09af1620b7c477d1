"""`hader sync`."""

from sqlalchemy import Connection

from bot.errors import UserError
from bot.progress import progress_bar
from bot.settings import Settings
from bot.sources import linked_sheet
from bot.wiring import wire
from core.store import counts
from core.store.catalogue import products
from core.store.sync.live import Page, StoreError
from core.store.sync.live_sync import Sync


async def sync_now(settings: Settings) -> bool:
    """False if the sheet has rows that were held back."""
    if problems := settings.half_configured():
        raise UserError("\n".join(problem.english for problem in problems))
    if not settings.has_source:
        raise UserError(
            "There is nothing to sync. Set WOOCOMMERCE_URL, SHOPIFY_URL or GOOGLE_SHEET_ID, "
            "or load files with `hader import`."
        )
    async with wire(settings) as program:
        try:
            if program.sync:
                await _load_everything(program.sync)
                counts = await program.db.read(_counts)
                print(f"Up to date with {program.sync.store.name}. {counts}")
            if program.sheet:
                report = await linked_sheet.load(program, program.sheet)
                print(report.in_english())
                return report.is_clean
        except StoreError as error:
            raise UserError(f"{error} `hader doctor` says more.") from None
    return True


def _counts(tx: Connection) -> str:
    return f"In the tables, orders: {counts.of_store(tx).orders}, variants: {products.count(tx)}."


async def _load_everything(sync: Sync) -> None:
    with progress_bar() as bar:
        order_bar, product_bar = (bar.add_task(each, total=None) for each in ("Orders", "Products"))

        def advance(page: Page) -> None:
            task = product_bar if page.products else order_bar
            bar.update(task, advance=len(page.products or page.orders), total=page.total)

        await sync.catch_up(full=True, progress=advance)
