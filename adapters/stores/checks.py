"""What `hader doctor` checks alike in every live store."""

from collections.abc import Sequence

from adapters.finding import Finding
from core.wording.importing import Text

PATIENCE_SECONDS = 7

FIX_CURRENCY = Text("Connect a store whose currency is EGP.", "اربطوا متجر عملته الجنيه المصري.")
_FIX_NO_ORDERS = Text("Place one and check again.", "اعملوا أوردر تجربة، وابعتوا «فحص» تاني.")


def judge_phones(part: Text, phones: Sequence[str | None], fix: Text) -> Finding:
    """`phones` has one for each of the newest orders, since customers are known by nothing else."""
    if not phones:
        detail = Text("There are no orders yet.", "لسه مفيش أوردرات أجرّب عليها.")
        return Finding(part, "warning", detail, _FIX_NO_ORDERS)
    readable = sum(map(bool, phones))
    detail = Text(
        f"{readable} of the newest {len(phones)} orders have a mobile number.",
        f"راجعت آخر الأوردرات، ولقيت رقم موبايل في {readable} من {len(phones)}.",
    )
    if readable * 2 > len(phones):
        return Finding(part, "ok", detail)
    return Finding(part, "warning" if readable else "failed", detail, fix)
