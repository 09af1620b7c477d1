"""`hader playground`: the local page, on a throwaway database."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import Connection
from sqlalchemy.exc import NoResultFound

from adapters.playground.board import SUPPORT_CHANNEL, Board
from adapters.playground.cast import Customer
from adapters.playground.channel import PlaygroundChannel
from adapters.playground.site import Site
from bot import chores, clients, importing, server
from bot.settings import Settings
from bot.wiring import Local, Program, wire
from core.egypt import phones
from core.mailbox import conversations
from core.mailbox.messages import Audience, Incoming, Sender
from core.store import orders, profile
from core.store.orders import Viewer
from core.turn import trace

_HOST = "127.0.0.1"
# Every other setting keeps its default, so not even a new one can lead to a live chat or store.
_CARRIED_OVER = (
    "anthropic_api_key",
    "anthropic_workspace_id",
    "anthropic_base_url",
    "hader_model",
    "hader_daily_budget_usd",
    "hader_customer_budget_usd",
)
_NEWEST_ORDERS = 50  # whose customers can be played


async def run(settings: Settings, folder: Path | None = None) -> None:
    stop = server.stop_signal()
    async with running(settings, folder) as url:
        print(f"The playground is at {url} (Ctrl+C stops it).", flush=True)
        if not settings.anthropic_api_key:
            print("ANTHROPIC_API_KEY is not set, so the limited mode answers.", flush=True)
        await stop.wait()


@asynccontextmanager
async def running(settings: Settings, folder: Path | None = None) -> AsyncIterator[str]:
    """Yields the page's address."""
    board = Board()
    local = Local(PlaygroundChannel(board), support_channel=SUPPORT_CHANNEL)
    async with AsyncExitStack() as stack:
        apart = _set_apart(settings, stack.enter_context(clients.throwaway_database()))
        program = await stack.enter_async_context(wire(apart, sample=not folder, local=local))
        if folder and not await importing.load_into(program.db, [folder]):
            print("The playground goes on without what was refused above.")
        app = (await _site(program, board)).app()
        app.add_routes(server.operations_routes(program))
        jobs = [program.engine.run(), chores.keep_the_owner_informed(program)]
        await stack.enter_async_context(server.in_background(jobs))
        port = await stack.enter_async_context(server.listening(app, _HOST, settings.port))
        yield f"http://{_HOST}:{port}"


def _set_apart(settings: Settings, database_url: str) -> Settings:
    """`model_construct` reads neither the environment nor `.env`."""
    kept = {name: getattr(settings, name) for name in _CARRIED_OVER}
    return Settings.model_construct(**kept, database_url=SecretStr(database_url))


async def _site(program: Program, board: Board) -> Site:
    db, model = program.db, program.worker.model
    return Site(
        board,
        program.engine.accept,
        trace_of=lambda turn_id: db.read(_trace, turn_id),
        store=(await db.read(profile.load)).name,
        model=model.name if model else None,
        customers=await db.write(_verify_customers),
    )


def _trace(tx: Connection, turn_id: int) -> trace.Trace | None:
    try:
        return trace.of_turn(tx, turn_id)
    except NoResultFound:  # the customer has been erased
        return None


def _verify_customers(tx: Connection) -> list[Customer]:
    newest = orders.newest(tx, _NEWEST_ORDERS)
    names = {order.phone: order.name for order in newest if order.phone}
    customers = []
    for phone, name in sorted(names.items()):
        sender = Sender(phones.dialled(phone), name)
        # Whoever has verified a phone has a chat, in which staff can write to them.
        first = Incoming(PlaygroundChannel.name, sender.id, "", Audience.CUSTOMER, sender)
        conversations.start(tx, first)
        conversations.register(tx, PlaygroundChannel.name, sender, phone)
        customers.append(Customer(sender, orders.owned_by(tx, Viewer(phone=phone), most=10)))
    return customers
