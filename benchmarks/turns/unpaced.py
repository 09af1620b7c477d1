"""`hader`, without Telegram's limit of a send a second in each chat, which has no setting.

With it, a chat of 1,000 turns would take 17 minutes.
"""

from adapters.telegram import channel
from bot.cli import main

channel.CHAT_SENDS_PER_SECOND = 100_000
main()
