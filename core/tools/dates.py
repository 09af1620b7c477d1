"""The date and time, in Cairo."""

from datetime import datetime
from typing import Annotated

from core import Json
from core.agent.toolbox import ToolError
from core.context import Context
from core.egypt import cairo
from core.tools.arguments import Moment


async def get_current_datetime(context: Context) -> Json:
    """Get the date and time in Cairo right now. A <hader> note already gives it to the minute,
    so call it only when seconds matter. It returns an ISO 8601 time and the weekday."""
    return _view(context.now)


async def add_duration_to_datetime(
    start: Moment, amount: Annotated[float, "Negative to go back."], unit: cairo.Unit
) -> Json:
    """Add a duration to a date and time. Call it for more than a few hours or days, since
    Cairo's clocks change twice a year. Days and weeks keep the time of day, and shorter units
    count elapsed time. It returns an ISO 8601 time with Cairo's offset, and the weekday."""
    try:
        return _view(cairo.add(start, amount, unit))
    except OverflowError:
        raise ToolError("That is too far away to be a date.") from None


def _view(moment: datetime) -> Json:
    return {"datetime": cairo.iso(moment), "weekday": f"{cairo.local(moment):%A}"}
