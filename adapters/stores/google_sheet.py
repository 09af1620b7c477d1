"""A Google Sheet that is shared with a service account, exported through Drive's API."""

import asyncio
import json
import re
import time
from http import HTTPStatus
from pathlib import Path
from typing import Any, Self

import aiohttp
from google.auth import crypt, jwt

from adapters import payloads
from adapters.finding import Finding, try_later
from core.store.sync.live import StoreError
from core.wording.importing import Text

EXPORT_SECONDS = 60
CHECK_SECONDS = 7
MOST_BYTES = 10 * 1024**2  # Drive exports no more
FILE_NAME = "google-sheet.xlsx"

_PART = Text("Google Sheet", "شيت جوجل")
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_SCOPE = "https://www.googleapis.com/auth/drive.readonly"
_AUDIENCE = "https://oauth2.googleapis.com/token"
_GRANT = "urn:ietf:params:oauth:grant-type:jwt-bearer"
_ID = re.compile(r"(?:https://docs\.google\.com/spreadsheets/(?:u/\d+/)?d/)?([\w-]{2,})([/?#].*)?")

_SHARE = Text(
    "Share the sheet with {email} as a Viewer, and check GOOGLE_SHEET_ID.",
    "افتحوا الشيت ودوسوا Share، وضيفوا {email} بصلاحية Viewer. وراجعوا اللينك اللي في خانة "
    "GOOGLE_SHEET_ID.",
)
_SHRINK = Text(
    "Move old orders to another file: Google exports at most 10 MB.",
    "الشيت أكبر من 10 ميجا، فانقلوا الأوردرات القديمة لملف تاني.",
)
_WAIT = try_later("Check the network. If Google is down or busy, a later try will work.")
_FIXES = {
    "notFound": _SHARE,
    "forbidden": _SHARE,
    "insufficientFilePermissions": _SHARE,
    "accessNotConfigured": Text(
        "Enable the Google Drive API in the Cloud project of {email}.",
        "شغّلوا Google Drive API من Google Cloud، في المشروع اللي فيه حساب {email}.",
    ),
    "cannotExportFile": Text(
        "In the sheet's sharing settings, let viewers download it.",
        "من إعدادات مشاركة الشيت، اسمحوا للي بيشوفوه إنهم ينزّلوه.",
    ),
    "fileNotExportable": Text(
        "It is an uploaded file. Use File > Save as Google Sheets, and link that.",
        "ده ملف مرفوع، مش شيت جوجل. من قايمة File اختاروا Save as Google Sheets، وحطّوا لينك "
        "النسخة الجديدة في خانة GOOGLE_SHEET_ID.",
    ),
    "badRequest": Text(
        "Check that GOOGLE_SHEET_ID names a spreadsheet.",
        "اتأكدوا إن اللي في خانة GOOGLE_SHEET_ID لينك شيت، مش فولدر ولا مستند.",
    ),
    "exportSizeLimitExceeded": _SHRINK,
    "invalid_grant": Text(
        "Check this server's clock, or make a new key for {email} and put it in "
        "GOOGLE_SERVICE_ACCOUNT_JSON.",
        "اعملوا مفتاح جديد لحساب {email} من Google Cloud، والزقوه في خانة "
        "GOOGLE_SERVICE_ACCOUNT_JSON.",
    ),
}


class _GoogleFailed(StoreError):
    def __init__(self, what: str, fix: Text) -> None:
        super().__init__(f"{what} {fix.english}")
        self.what, self.fix = what, fix


class GoogleSheet:
    """`service_account_json` is the key's text, or a path to it. Entering makes no request."""

    def __init__(self, sheet_id: str, service_account_json: str, api_url: str) -> None:
        if not (match := _ID.fullmatch(sheet_id.strip())):
            raise ValueError("GOOGLE_SHEET_ID must be the part of the sheet's address after /d/.")
        self._export_url = f"{api_url.rstrip('/')}/drive/v3/files/{match[1]}/export"
        self._signer, self._email, self._token_url = _read_key(service_account_json)

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def export(self) -> tuple[str, bytes]:
        """A workbook's name and contents, with every tab. Raises `StoreError`."""
        return FILE_NAME, await self._export(EXPORT_SECONDS)

    async def check(self) -> list[Finding]:
        try:
            workbook = await self._export(CHECK_SECONDS)
        except _GoogleFailed as failure:
            return [Finding(_PART, "failed", Text(failure.what, "مش قادر أقراه."), failure.fix)]
        detail = Text(f"Exported {len(workbook):,} bytes as {self._email}.", "بقراه من غير مشاكل.")
        return [Finding(_PART, "ok", detail)]

    async def _export(self, seconds: float) -> bytes:
        try:
            async with asyncio.timeout(seconds):
                headers = {"Authorization": f"Bearer {await self._token()}"}
                query = {"mimeType": _XLSX}
                workbook = await self._ask("GET", self._export_url, params=query, headers=headers)
        except (aiohttp.ClientError, TimeoutError) as error:
            raise _GoogleFailed(f"Google did not answer ({type(error).__name__}).", _WAIT) from None
        if not workbook.startswith(b"PK"):
            raise _GoogleFailed("Google sent something that is not a workbook.", _WAIT)
        return workbook

    async def _token(self) -> str:
        """A new one for each export, so none can expire.

        google-auth only signs: its public ways to fetch a token need `requests` or `urllib3`.
        """
        now = int(time.time())
        claims = {
            "iss": self._email,
            "scope": _SCOPE,
            "aud": _AUDIENCE,
            "iat": now,
            "exp": now + 3600,
        }
        assertion = await asyncio.to_thread(jwt.encode, self._signer, claims)
        form = {"grant_type": _GRANT, "assertion": assertion.decode()}
        match payloads.parse(await self._ask("POST", self._token_url, data=form)):
            case {"access_token": str(token)}:
                return token
        raise _GoogleFailed("Google sent no access token.", _WAIT)

    async def _ask(self, method: str, url: str, **request: Any) -> bytes:
        body = bytearray()
        async with self._session.request(method, url, **request) as response:
            async for chunk in response.content.iter_any():
                body += chunk
                if len(body) > MOST_BYTES:
                    raise _GoogleFailed("The Google Sheet is too large.", _SHRINK)
        if response.status == HTTPStatus.OK:
            return bytes(body)
        reason = _reason(payloads.parse(bytes(body)))
        what = f"Google answered {response.status}" + (f" ({reason})." if reason else ".")
        raise _GoogleFailed(what, _FIXES.get(reason, _WAIT).filled(email=self._email))


def _read_key(text_or_path: str) -> tuple[crypt.Signer, str, str]:
    """The signer, the account's address and where it gets tokens. No error quotes the key."""
    given = text_or_path.strip()
    try:
        key = json.loads(given if given.startswith("{") else Path(given).expanduser().read_bytes())
        signer = crypt.RSASigner.from_service_account_info(key)  # type: ignore[no-untyped-call]
        return signer, key["client_email"], key["token_uri"]
    except OSError:
        problem = "is neither JSON nor the path of a file that can be read"
    except (ValueError, KeyError, TypeError):
        problem = "is not a service account's whole key"
    raise ValueError(
        f"GOOGLE_SERVICE_ACCOUNT_JSON {problem}. In Google Cloud, open the service account and "
        "choose Keys > Add key > JSON."
    )


def _reason(answer: Any) -> str:
    """Drive and the token service each have their own shape of error."""
    match answer:
        case {"error": str(reason)} | {"error": {"errors": [{"reason": str(reason)}, *_]}}:
            return reason if re.fullmatch(r"\w{1,40}", reason) else ""
    return ""
