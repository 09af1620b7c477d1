"""`hader eval`: scenarios, played against the configured model on throwaway databases."""

from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection

from bot import clients
from bot.errors import UserError
from bot.evals import files, runner, stage
from bot.evals.scenario import Scenario, ScenarioStep
from bot.settings import Settings
from core.db.database import Database
from core.store import orders
from core.store.catalogue import products
from core.store.orders import Viewer


async def run(
    settings: Settings,
    path: Path | None,
    *,
    runs: int,
    threshold: float,
    max_cost: float,
    store: Path | None,
) -> bool:
    """False if pass^1 is below the threshold, or the runs could not be finished."""
    if store and not path:
        raise UserError(
            "The built-in scenarios are about the sample store. "
            f"Name your own too: hader eval my-scenarios --store {store}"
        )
    scenarios = files.load(path or files.BUILT_IN)
    async with stage.prepared(store) as prepared:
        with closing(Database(prepared.url)) as db:
            await db.read(_check_names, scenarios)
        if not settings.anthropic_api_key:
            raise UserError("ANTHROPIC_API_KEY is not set, so there is no model to test.")
        from core.agent.claude import Claude

        async with clients.anthropic(settings) as client:
            model = Claude(client, settings.hader_model)
            results = await runner.run_all(scenarios, prepared, model, runs, max_cost)
    print(results.in_english(threshold))
    return results.meets(threshold)


def _check_names(tx: Connection, scenarios: Mapping[Path, Scenario]) -> None:
    faults = [
        f"{path}: step {number}, {fault}."
        for path, scenario in scenarios.items()
        for number, step in enumerate(scenario.steps, start=1)
        for fault in _unknown(tx, step)
    ]
    if faults:
        raise UserError("\n".join([*faults, "For your own store, add --store FOLDER."]))


def _unknown(tx: Connection, step: ScenarioStep) -> Iterator[str]:
    for wanted in step.order:
        if not orders.find(tx, Viewer(is_staff=True), wanted.number):
            yield f"order: the store has no order {wanted.number}"
    for field, skus in ("stock", list(step.stock)), ("waits", step.waits or []):
        for sku in set(skus) - products.by_skus(tx, skus).keys():
            yield f"{field}: the store has no product {sku}"
