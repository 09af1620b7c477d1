"""Reminders."""

from datetime import timedelta
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from core import Json, reminders
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt import cairo
from core.mailbox.messages import Outgoing
from core.tools.arguments import Line, Moment

_FURTHEST = timedelta(days=366)


async def set_reminder(
    context: Context,
    text: Annotated[Line, Field(min_length=1), "What to remind them of, in their language."],
    at: Moment,
) -> WithEffect:
    """Send this person a reminder in this chat at a later time. Call it when they ask to be
    reminded, giving Cairo's time with no offset. It needs no confirmation, and returns
    the time that was set, which you should tell them."""
    # Against the turn's start, since "in ten seconds" can pass while the model works.
    now = context.started_at
    if at < now.replace(microsecond=0):
        raise ToolError(f"That time has passed. It is now {cairo.iso(now)}.")
    if at > now + _FURTHEST:
        raise ToolError("A reminder can be at most a year away.")

    def add(tx: Connection, context: Context) -> list[Outgoing]:
        # Counted at the commit, which also sees the others of this step.
        if len(reminders.pending(tx, context)) >= reminders.MOST_A_PERSON:
            raise ToolError(f"They have {reminders.MOST_A_PERSON} reminders, the most allowed.")
        reminders.add(tx, context, text, at)
        return []

    return WithEffect({"set_for": cairo.iso(at)}, add)


async def list_reminders(context: Context) -> Json:
    """List this person's reminders that have not fired yet. Call it when they ask what is set, or
    before cancelling one. It returns each one's id, text and time, soonest first."""
    pending = await context.db.read(reminders.pending, context)
    return {"reminders": [{"id": r.id, "text": r.text, "at": cairo.iso(r.due_at)} for r in pending]}


async def cancel_reminder(context: Context, reminder_id: int) -> WithEffect:
    """Cancel one of this person's reminders. Call it with an id from list_reminders when they no
    longer want it. It needs no confirmation, and returns the id that was cancelled."""
    pending = await context.db.read(reminders.pending, context)
    if reminder_id not in [reminder.id for reminder in pending]:
        raise ToolError("They have no reminder with that id.")

    def cancel(tx: Connection, context: Context) -> list[Outgoing]:
        reminders.cancel(tx, context, reminder_id)
        return []

    return WithEffect({"cancelled": reminder_id}, cancel)
