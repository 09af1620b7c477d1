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
from core.store.sync.parcel_sync import ParcelSync


async def sync_now(settings: Settings) -> bool:
    """False if the sheet has rows that were held back, or a parcel could not be read."""
    if problems := settings.half_configured():
        raise UserError("\n".join(problem.english for problem in problems))
    if not settings.has_source:
        raise UserError(
            "There is nothing to sync. Set WOOCOMMERCE_URL, SHOPIFY_URL, GOOGLE_SHEET_ID or "
            "BOSTA_API_KEY, or load files with `hader import`."
        )
    is_clean = True
    async with wire(settings) as program:
        try:
            if program.sync:
                await _load_everything(program.sync)
                counts = await program.db.read(_counts)
                print(f"Up to date with {program.sync.store.name}. {counts}")
            if program.sheet:
                report = await linked_sheet.load(program, program.sheet)
                print(report.in_english())
                is_clean = report.is_clean
            if program.parcels:
                is_clean &= await _read_parcels(program.parcels)
        except StoreError as error:
            raise UserError(f"{error} `hader doctor` says more.") from None
    return is_clean


def _counts(tx: Connection) -> str:
    return f"In the tables, orders: {counts.of_store(tx).orders}, variants: {products.count(tx)}."


async def _read_parcels(parcels: ParcelSync) -> bool:
    followed = await parcels.followed()
    with progress_bar() as bar:
        read = sum([await parcels.read(due) for due in bar.track(followed, description="Parcels")])
    print(f"Parcels that {parcels.courier.name} answered for: {read} of {len(followed)}.")
    return read == len(followed)


async def _load_everything(sync: Sync) -> None:
    with progress_bar() as bar:
        order_bar, product_bar = (bar.add_task(each, total=None) for each in ("Orders", "Products"))

        def advance(page: Page) -> None:
            task = product_bar if page.products else order_bar
            bar.update(task, advance=len(page.products or page.orders), total=page.total)

        await sync.catch_up(full=True, progress=advance)
