"""What the settings alone show to be missing."""

from adapters.finding import Finding
from bot.settings import Settings
from core.wording.importing import Text

_SETTINGS = Text("Settings", "الإعدادات")
_HOST = Text("Host", "الاستضافة")

_NO_TELEGRAM = Finding(
    Text("Telegram", "تليجرام"),
    "warning",
    Text("Not set up: customers can't write.", "لسه مش مربوط، فالعملاء مش هيعرفوا يكلّموا البوت."),
    Text(
        "Get a token from @BotFather and set TELEGRAM_BOT_TOKEN (docs/telegram.md).",
        "اعملوا بوت من BotFather على تليجرام، وحطّوا التوكن بتاعه في خانة TELEGRAM_BOT_TOKEN.",
    ),
)
_NO_SLACK = Finding(
    Text("Slack", "سلاك"),
    "warning",
    Text("Not set up: staff can't be reached.", "لسه مش مربوط، فالبوت مش هيعرف يوصل للفريق."),
    Text(
        "Make an app from `hader slack-manifest` and set SLACK_BOT_TOKEN (docs/slack.md).",
        "اعملوا تطبيق سلاك بالخطوات اللي في دليل التشغيل، وحطّوا توكنه في خانة SLACK_BOT_TOKEN.",
    ),
)
_POLLING = Finding(
    _HOST,
    "warning",
    Text(
        "It polls Telegram, so any other machine with this token can take its messages.",
        "أي جهاز تاني معاه توكن تليجرام يقدر ياخد رسايل العملاء من البوت.",
    ),
    Text(
        "Set PUBLIC_URL to this service's HTTPS address, and it will use a webhook.",
        "انسخوا عنوان البرنامج من صفحة الاستضافة، وحطّوه في خانة PUBLIC_URL.",
    ),
)
_UNREACHABLE = Finding(
    _HOST,
    "warning",
    Text(
        "It listens on this machine alone, and WhatsApp can only post to a public address.",
        "البرنامج ملوش عنوان على النت، وواتساب محتاج عنوان يبعت عليه رسايل العملاء.",
    ),
    Text(
        "Set PUBLIC_URL, and give Meta PUBLIC_URL/whatsapp as the callback (docs/whatsapp.md).",
        "انسخوا عنوان البرنامج من صفحة الاستضافة، وحطّوه في خانة PUBLIC_URL.",
    ),
)
_WIPED = Finding(
    _HOST,
    "warning",
    Text(
        "It wipes its disk at every deploy, and the SQLite database with it.",
        "بتمسح ملفاتها مع كل تحديث، والمحادثات والأوردرات هتتمسح معاها.",
    ),
    Text(
        "Add PostgreSQL and set DATABASE_URL.",
        "ضيفوا قاعدة بيانات PostgreSQL من صفحة الاستضافة، وحطّوا عنوانها في خانة DATABASE_URL.",
    ),
)


def check(settings: Settings) -> list[Finding]:
    findings = [Finding(_SETTINGS, "failed", problem) for problem in settings.half_configured()]
    if not (settings.telegram_bot_token or settings.whatsapp_token):
        findings.append(_NO_TELEGRAM)
    if not settings.slack_bot_token:
        findings.append(_NO_SLACK)
    if settings.on_paas and settings.telegram_bot_token and not settings.public_url:
        findings.append(_POLLING)
    if settings.whatsapp_token and not settings.is_public:
        findings.append(_UNREACHABLE)
    if settings.on_paas and not settings.database_url:
        findings.append(_WIPED)
    return findings
