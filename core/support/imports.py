"""Store files that an approver sends in chat: asked about, previewed, confirmed, then loaded."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Choice, Proposal
from core.context import Context, Handler, Response, reply
from core.egypt.arabic import normalise
from core.mailbox import files, inbox
from core.mailbox.inbox import Attached, Event, Received
from core.mailbox.messages import Button, Outgoing
from core.store.sync.merge import Preview
from core.store.sync.questions import NO_ANSWERS, Answers, Question
from core.wording import import_questions as asks
from core.wording import staff as words

_MOST_QUESTIONS = 20  # between two readings of the files
_MOST_NAMES = 30
_ACTIVATE = Button(words.ACTIVATE_OFFERS, inbox.SAY, words.ACTIVATE_OFFERS)


@dataclass(frozen=True)
class ReadFiles(Event, tag="import_preview"):
    """Again, now that she has answered."""

    file_ids: tuple[int, ...]
    answers: Answers


@dataclass(frozen=True)
class LoadFiles(Event, tag="import"):
    file_ids: tuple[int, ...]
    answers: Answers = NO_ANSWERS
    problems_shown: int = 0


@dataclass(frozen=True)
class Import(Proposal, tag="import"):
    files: tuple[int, ...]
    answers: Answers = NO_ANSWERS
    problems_shown: int = 0

    def carry_out(self, tx: Connection, context: Context) -> Response:
        """The load takes a turn of its own: it is many transactions, and safe to run again."""
        return _post(tx, context, LoadFiles(self.files, self.answers, self.problems_shown))


@dataclass(frozen=True)
class OwnWords(Choice, tag="import_words"):
    """The first of these questions is on show. The rest follow without reading the files again."""

    files: tuple[int, ...]
    answers: Answers
    questions: tuple[Question, ...]

    def labels(self) -> list[str]:
        first, *rest = self.questions
        ways_out = [asks.SKIP] * (not first.if_skipped) + [asks.SKIP_ALL] * bool(rest)
        return [label for label, _ in first.options] + ways_out

    def ask(self, tx: Connection, context: Context) -> list[Outgoing]:
        first, *rest = self.questions
        opening = asks.MORE_TO_COME.format(count=len(rest)) if rest else asks.LAST
        return confirmations.draft(tx, context, "import", f"{opening}\n{first.text}", self)

    def choose(self, tx: Connection, context: Context, number: int) -> Response:
        first, rest, answers = self.questions[0], self.questions[1:], self.answers
        if number < len(first.options):
            answers = replace(answers, meanings=(*answers.meanings, first.options[number][1]))
        elif self.labels()[number] == asks.SKIP:
            answers = replace(answers, skipped=(*answers.skipped, first.about))
        else:
            usual = (each.if_skipped for each in self.questions if each.if_skipped)
            answers, rest = (
                replace(answers, meanings=(*answers.meanings, *usual), skips_all=True),
                (),
            )
        if rest and context.is_approver:
            return Response(OwnWords(self.files, answers, rest).ask(tx, context))
        return _post(tx, context, ReadFiles(self.files, answers))


@dataclass(frozen=True)
class VariantsLeftOut(Choice, tag="import_variants"):
    files: tuple[int, ...]
    answers: Answers

    def labels(self) -> list[str]:
        return [asks.KEEP_VARIANTS, asks.REMOVE_VARIANTS]

    def choose(self, tx: Connection, context: Context, number: int) -> Response:
        answers = replace(self.answers, keeps_variants=number == 0)
        return _post(tx, context, ReadFiles(self.files, answers))


async def preview(context: Context, messages: Sequence[Received]) -> Handler:
    """The new confirmation voids an earlier one, so it takes over the files waiting in that."""
    sent = [each for message in messages for each in message.attachments]
    new = {each.file_id: each.name for each in sent if each.file_id and each.kind == "document"}
    lines = [_why_not_fetched(each) for each in sent if not each.file_id]
    waiting, earlier = await context.db.read(_waiting, context) if new else ({}, NO_ANSWERS)
    # Notepad adds .txt to some saves of a file and not to others.
    names = {name.removesuffix(".txt") for name in new.values()}
    replaced = [each for each, name in waiting.items() if name.removesuffix(".txt") in names]
    file_ids = tuple(each for each in waiting | new if each not in replaced)
    if any(normalise(asks.ASK_AGAIN) in normalise(message.text) for message in messages):
        answers = Answers(afresh=True)
    else:
        answers = Answers(earlier.meanings, afresh=earlier.afresh)
    report = await _run(context, file_ids, answers, dry_run=True)

    def respond(tx: Connection, *_: object) -> Response:
        say = _next_step(tx, context, file_ids, answers, report) if report else []
        files.remove(tx, replaced if any(each.buttons for each in say) else list(new))
        return Response([Outgoing("\n".join(lines)), *say] if lines else say)

    return respond


async def preview_again(context: Context, answered: ReadFiles) -> Handler:
    report = await _run(context, answered.file_ids, answered.answers, dry_run=True)

    def respond(tx: Connection, *_: object) -> Response:
        if not report:
            return reply(words.SEND_FILES_AGAIN)
        say = _next_step(tx, context, answered.file_ids, answered.answers, report)
        if not any(each.buttons for each in say):
            files.remove(tx, answered.file_ids)
        return Response(say)

    return respond


async def load(context: Context, confirmed: LoadFiles) -> Handler:
    report = await _run(context, confirmed.file_ids, confirmed.answers, dry_run=False)

    def respond(tx: Connection, *_: object) -> Response:
        files.remove(tx, confirmed.file_ids)
        if not report:
            return reply(words.SEND_FILES_AGAIN)
        has_news = report.problems > confirmed.problems_shown
        text = report.in_full if has_news else report.in_brief
        return Response([Outgoing(text, buttons=(_ACTIVATE,) if report.has_written_offers else ())])

    return respond


def _next_step(
    tx: Connection, context: Context, file_ids: tuple[int, ...], answers: Answers, report: Preview
) -> list[Outgoing]:
    """A question while there is one, and then the preview with its confirmation."""
    unasked = [each for each in report.questions if each.about not in answers.skipped]
    if unasked and not answers.skips_all:
        return OwnWords(file_ids, answers, tuple(unasked[:_MOST_QUESTIONS])).ask(tx, context)
    if answers.keeps_variants is None:
        if left_out := report.left_out:
            names = [f"• {name}" for name in left_out[:_MOST_NAMES]]
            if more := len(left_out) - len(names):
                names.append(asks.AND_MORE.format(count=more))
            text = asks.LEFT_OUT.format(names="\n".join(names))
            return confirmations.draft(
                tx, context, "import", text, VariantsLeftOut(file_ids, answers)
            )
        answers = replace(answers, keeps_variants=True)  # even one that is added before she presses
    say = [Outgoing(report.in_full)]
    if report.is_usable:
        proposal = Import(file_ids, answers, report.problems)
        say += confirmations.draft(tx, context, "import", words.IMPORT, proposal)
    return say


def _post(tx: Connection, context: Context, event: Event) -> Response:
    if not context.is_approver:
        return reply(words.IMPORT_IS_FOR_APPROVERS)
    inbox.post(tx, context.conversation.id, event, context.now, sender_id=context.sender.id)
    return Response()


async def _run(
    context: Context, file_ids: Sequence[int], answers: Answers, *, dry_run: bool
) -> Preview | None:
    if not file_ids:
        return None
    load_files = context.services.import_files
    return await load_files(file_ids, context.now, dry_run=dry_run, answers=answers)


def _waiting(tx: Connection, context: Context) -> tuple[dict[int, str], Answers]:
    """By id, the names of the files that this person has yet to confirm, and her answers so far."""
    proposal = confirmations.proposed(tx, context, "import")
    if isinstance(proposal, Import | OwnWords | VariantsLeftOut):
        return files.names(tx, proposal.files), proposal.answers
    return {}, NO_ANSWERS


def _why_not_fetched(attached: Attached) -> str:
    if attached.problem == "too_large" and attached.kind == "document":
        return words.TOO_LARGE.format(name=attached.name, most=files.MOST_SHEET_BYTES // 1024**2)
    return words.NOT_FETCHED.format(name=attached.name)
