"""The quota of stored files. The oldest make room, so that files never crowd out text."""

from sqlalchemy import Connection

from core.context import Context
from core.mailbox import files
from core.mailbox.messages import File
from core.store import settings
from core.support import support_channel
from core.wording import controls as words

MEGABYTES_IF_UNVERIFIED, MEGABYTES_IF_VERIFIED = 30, 100


def keep(tx: Connection, context: Context, file: File) -> int:
    """Returns its id. A customer's photo that was deleted is fetched again if staff need it."""
    here, desk, now = context.conversation, context.desk, context.now
    file_id = files.save(tx, here.id, context.turn_id, file, now)
    hers = MEGABYTES_IF_VERIFIED if here.phone else MEGABYTES_IF_UNVERIFIED
    if here.account_id and files.trim_account(tx, here.account_id, hers * 2**20):
        support_channel.alert_once_a_day(tx, context, words.ACCOUNT_FILES_FULL)
    most = desk.files_megabytes
    if files.trim_all(tx, most * 2**20, now) and settings.put_once(tx, f"files over {most}", "yes"):
        support_channel.alert(tx, desk, words.FILES_FULL.format(most=most), now)
    return file_id
