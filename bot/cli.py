"""The command line. Each command imports what it needs, so that `--help` is quick."""

import asyncio
import json
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.errors import UserError

if TYPE_CHECKING:
    from bot.settings import Settings

app = typer.Typer(
    help="Hader (حاضر): the customer-service agent of an Egyptian online store.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)

Sample = Annotated[bool, typer.Option("--sample", help="Use the sample store.")]
Phone = Annotated[str | None, typer.Option(help="Ask as the customer who verified this phone.")]
AsStaff = Annotated[bool, typer.Option("--staff", help="Ask as a member of staff.")]


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    try:
        app(prog_name="hader")
    except UserError as error:
        sys.exit(str(error))


def _settings() -> "Settings":
    from bot import logs
    from bot.settings import Settings

    settings = Settings.load()
    logs.configure(settings.secrets(), structured=False)
    return settings


@app.command()
def serve(
    sample: Sample = False,
    sample_phone: Annotated[
        str | None,
        typer.Option(help="Put the sample orders 1024-1027 on this phone, until the next start."),
    ] = None,
) -> None:
    """Run every configured channel and the worker. With no chat token, run the playground."""
    for each in (signal.SIGTERM, signal.SIGINT):  # until the server takes them over
        signal.signal(each, lambda *_: sys.exit(0))
    from adapters.stores import sample as sample_store
    from bot import local, serve

    phone = local.mobile(sample_phone or sample_store.PHONE)
    asyncio.run(serve.serve(_settings(), sample=sample or bool(sample_phone), sample_phone=phone))


@app.command()
def playground(
    folder: Annotated[
        Path | None, typer.Argument(help="A store folder. Without it, the sample store.")
    ] = None,
) -> None:
    """Try the bot in a local page, on a throwaway database."""
    from bot import playground

    asyncio.run(playground.run(_settings(), folder))


@app.command()
def ask(
    text: str,
    sample: Sample = False,
    phone: Phone = None,
    staff: AsStaff = False,
    conversation: Annotated[
        str | None, typer.Option(help="Go on with the conversation of this name.")
    ] = None,
    trace: Annotated[bool, typer.Option("--trace", help="Show each step on stderr.")] = False,
) -> None:
    """Ask one question and print the reply."""
    from bot import display, local

    _settings()
    question = local.ask(text, sample=sample, phone=phone, staff=staff, conversation=conversation)
    answer = asyncio.run(question)
    if trace:
        print(display.steps(answer.steps, answer.ahead), file=sys.stderr)
    print(answer.text)


@app.command()
def tool(
    name: str,
    arguments: Annotated[str, typer.Argument(metavar="[JSON]")] = "{}",
    sample: Sample = False,
    phone: Phone = None,
    staff: AsStaff = False,
) -> None:
    """Run one tool and print what the model would get. Nothing is changed or sent."""
    from bot import local

    try:
        given = json.loads(arguments)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict):
        raise UserError("""The arguments must be a JSON object, like '{"order_id": "1024"}'.""")
    _settings()
    result = asyncio.run(local.run_tool(name, given, sample=sample, phone=phone, staff=staff))
    print(result.content)
    raise typer.Exit(result.is_error)


@app.command()
def demo() -> None:
    """Show two turns step by step, with a scripted model. It needs no key."""
    from bot import demo

    asyncio.run(demo.run())


@app.command()
def init(folder: Path) -> None:
    """Write a store folder to fill in."""
    from bot import importing

    importing.init(folder)


@app.command("import")
def import_(
    paths: Annotated[list[Path], typer.Argument(help="Sheets, policies or a store folder.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only show what would change.")
    ] = False,
) -> None:
    """Load the store's orders, products, shipping prices and policies."""
    from bot import importing

    clean = asyncio.run(importing.load(_settings(), paths, dry_run=dry_run))
    raise typer.Exit(not clean)


@app.command()
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE.xlsx")], sample: Sample = False
) -> None:
    """Write the orders, products and shipping prices as a workbook that `import` reads back."""
    from bot import exporting

    asyncio.run(exporting.export(_settings(), file, sample=sample))


@app.command()
def sync() -> None:
    """Load everything from the live store or the linked sheet, and parcels from Bosta."""
    from bot.sources.command import sync_now

    raise typer.Exit(not asyncio.run(sync_now(_settings())))


@app.command()
def doctor(sample: Sample = False) -> None:
    """Check the set-up, and say the fix for whatever fails."""
    from bot import maintenance

    findings = asyncio.run(maintenance.examine(_settings(), sample=sample))
    print(*findings, sep="\n")
    raise typer.Exit(any(finding.status == "failed" for finding in findings))


@app.command()
def migrate(sample: Sample = False) -> None:
    """Bring the database up to this release."""
    from bot import maintenance

    asyncio.run(maintenance.upgrade(_settings(), sample=sample))
    print("The database is up to date.")


@app.command()
def report(
    days: Annotated[int, typer.Option(min=1, max=366, help="Cairo's days, today included.")] = 30,
    as_json: Annotated[bool, typer.Option("--json", help="Print it as JSON.")] = False,
    html: Annotated[Path | None, typer.Option(help="Write it as one page, with charts.")] = None,
    sample: Sample = False,
) -> None:
    """Show how the bot is doing."""
    from bot import report

    asyncio.run(report.run(_settings(), days=days, as_json=as_json, html=html, sample=sample))


@app.command("eval")
def eval_(
    path: Annotated[
        Path | None, typer.Argument(help="A scenario, or a folder. Without it, the built-in ones.")
    ] = None,
    runs: Annotated[int, typer.Option("--runs", "-k", min=1, max=100, help="For each one.")] = 3,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="The least pass^1.")] = 0.9,
    max_cost: Annotated[float, typer.Option(min=0, help="In dollars.")] = 5,
    store: Annotated[
        Path | None, typer.Option(help="A store folder. Without it, the sample store.")
    ] = None,
) -> None:
    """Run scenarios against the configured model, on throwaway databases."""
    from bot import evals

    running = evals.run(
        _settings(), path, runs=runs, threshold=threshold, max_cost=max_cost, store=store
    )
    raise typer.Exit(not asyncio.run(running))


@app.command()
def forget(
    phone: Annotated[str, typer.Option(help="The phone that the customer verified.")],
    sample: Sample = False,
) -> None:
    """Erase a customer's messages, media, identity and reminders. Their orders stay."""
    from bot import local, maintenance

    erased = asyncio.run(maintenance.forget(_settings(), local.mobile(phone), sample=sample))
    if not erased:
        print("No chat account has verified that phone, so there was nothing to erase.")
        return
    print(f"Chat accounts erased: {erased}. The running bot will delete its copies in Slack.")


@app.command()
def slack_manifest() -> None:
    """Print the Slack app's manifest: for HTTP if PUBLIC_URL is set, else for Socket Mode."""
    from adapters.slack.manifest import manifest

    settings = _settings()
    public_url = None if settings.slack_app_token else settings.public_url
    print(json.dumps(manifest(public_url), ensure_ascii=False, indent=2))
