"""Why no call to the model works, and the fix: for the doctor, and for the support channel."""

from typing import NamedTuple

from core.wording.importing import Text


class Fault(NamedTuple):
    detail: Text  # its English may name the `model` and the `cause`
    fix: Text


OUTAGE = Fault(
    Text("Anthropic can't be used: {cause}.", "خدمة Anthropic واقعة أو مش بترد."),
    Text(
        "Check status.claude.com, this machine's network and ANTHROPIC_BASE_URL.",
        "غالباً العطل عندهم، والبوت هيرجع لوحده أول ما يتصلّح. تابعوه على status.claude.com، "
        "ولو مفيش عطل مكتوب هناك كلّموا دعم الاستضافة.",
    ),
)
_FAULTS = {
    "key": Fault(
        Text("Anthropic refused the key.", "شركة Anthropic رافضة المفتاح: غلط، أو مدته خلصت."),
        Text(
            "Make a new key at platform.claude.com and set ANTHROPIC_API_KEY.",
            "اعملوا مفتاح جديد من platform.claude.com، واختاروا له Workspace ومن غير تاريخ "
            "انتهاء، وحطّوه في خانة ANTHROPIC_API_KEY.",
        ),
    ),
    "workspace": Fault(
        Text(
            "The key needs a workspace, and anthropic-workspace-id is missing or wrong.",
            "مفتاح Claude محتاج مساحة عمل (Workspace)، وكودها ناقص أو غلط.",
        ),
        Text(
            "Set ANTHROPIC_WORKSPACE_ID to the id (wrkspc_…) under Settings > Workspaces at "
            "platform.claude.com, or unset it and make a key for one workspace.",
            "افتحوا platform.claude.com، ومن Settings ادخلوا على Workspaces، وانسخوا الكود اللي "
            "أوله wrkspc، وحطّوه في خانة ANTHROPIC_WORKSPACE_ID. أو سيبوا الخانة دي فاضية، "
            "واعملوا مفتاح جديد واختاروا له Workspace.",
        ),
    ),
    "billing": Fault(
        Text(
            "The account has a billing problem.",
            "الرصيد في حساب Anthropic خلص، أو الدفع متمّش.",
        ),
        Text(
            "Check your credit and spend limits at platform.claude.com.",
            "اشحنوا رصيد وراجعوا الكارت، من صفحة Billing على platform.claude.com.",
        ),
    ),
    "spend_limit": Fault(
        Text(
            "The account has reached its spend limit.",
            "حسابكم في Anthropic وصل لحد الصرف (spend limit).",
        ),
        Text(
            "Check your credit and spend limits at platform.claude.com.",
            "زوّدوا الحد من إعدادات الحساب على platform.claude.com.",
        ),
    ),
    "model": Fault(
        Text("Anthropic has no model {model}.", "اسم الموديل غلط، أو Anthropic وقّفته."),
        Text(
            "Set HADER_MODEL to one of {models}.",
            "امسحوا اللي في خانة HADER_MODEL عشان البوت يرجع لموديله الأساسي. لو هي فاضية أصلاً، "
            "اكتبوا فيها اسم موديل حالي من platform.claude.com.",
        ),
    ),
    "address": Fault(
        Text("What answered is not Anthropic's API.", "اللي بيرد على البوت مش خدمة Anthropic."),
        Text(
            "Correct or unset ANTHROPIC_BASE_URL.",
            "امسحوا اللي في خانة ANTHROPIC_BASE_URL، أو صحّحوه. لو هي فاضية أصلاً، كلّموا دعم "
            "الاستضافة.",
        ),
    ),
    "rejected": Fault(
        Text(
            "Anthropic rejects even a test call to {model} as a bad request (400).",
            "شركة Anthropic بترفض كل طلبات البوت (خطأ 400)، حتى رسالة التجربة.",
        ),
        Text(
            "Try another HADER_MODEL, look for a notice on the account at platform.claude.com, "
            "and update Hader.",
            "لو غيّرتوا خانة HADER_MODEL رجّعوها زي ما كانت، وشوفوا لو في تنبيه على حسابكم في "
            "platform.claude.com. لو المشكلة فضلت، اطلبوا من حد تقني يحدّث البرنامج.",
        ),
    ),
    "rate_limit": Fault(
        Text(
            "The account is over its rate limit.",
            "الرسايل أكتر من اللي حسابكم في Anthropic بيسمح بيه في الدقيقة.",
        ),
        Text(
            "Ask for a higher limit at platform.claude.com, or lower HADER_CONCURRENT_TURNS.",
            "البوت هيرجع لوحده لما الضغط يخف. لو ده بيتكرر، اطلبوا حد أعلى من صفحة Limits على "
            "platform.claude.com.",
        ),
    ),
}


def fault_of(cause: str) -> Fault:
    """`cause` is that of a `ModelError`."""
    return _FAULTS.get(cause, OUTAGE)
