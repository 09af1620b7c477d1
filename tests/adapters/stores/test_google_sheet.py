"""The linked Google Sheet."""

import json

import pytest

from adapters.stores import google_sheet
from adapters.stores.google_sheet import GoogleSheet
from core.store.sync.live import StoreError
from tests.adapters.stores.files import Read, workbook
from tests.standins.google import EMAIL, SHEET_ID, FakeGoogle


@pytest.fixture
async def google():
    async with FakeGoogle() as google:
        yield google


@pytest.fixture
def key(google):
    return google.environment()["GOOGLE_SERVICE_ACCOUNT_JSON"]


@pytest.fixture
async def sheet(google, key):
    async with GoogleSheet(SHEET_ID, key, google.url) as sheet:
        yield sheet


async def test_the_export_is_a_file_that_the_importer_reads(google, sheet):
    google.workbook = workbook(orders=[("order", "phone", "status"), (1024, "01012345678", "new")])
    name, contents = await sheet.export()
    assert Read(contents, name).order.number == "1024"
    assert [finding.status for finding in await sheet.check()] == ["ok"]


async def test_the_key_may_be_a_file_and_the_id_a_whole_link(google, key, tmp_path):
    (path := tmp_path / "key.json").write_text(key)
    link = f"https://docs.google.com/spreadsheets/d/{SHEET_ID}/edit?gid=0#gid=0"
    async with GoogleSheet(link, str(path), google.url) as sheet:
        assert (await sheet.export())[1] == google.workbook


@pytest.mark.parametrize(
    "spoil",
    [
        lambda key: key[:-200],
        lambda key: key[1:],
        lambda key: key.replace("client_email", "email"),
        lambda key: key.replace("private_key", "key"),
        lambda key: key.replace("MII", "XII"),
        lambda key: json.dumps(json.loads(key) | {"private_key": 7}),
        lambda key: "",
    ],
)
def test_an_unusable_key_is_refused_without_being_quoted(key, spoil):
    with pytest.raises(ValueError, match=r"^GOOGLE_SERVICE_ACCOUNT_JSON is") as caught:
        GoogleSheet(SHEET_ID, spoil(key), "http://127.0.0.1")
    assert "PRIVATE" not in str(caught.value)
    assert caught.value.__context__ is None


@pytest.mark.parametrize("given", ["", "my orders", "https://example.com/sheet"])
def test_what_is_no_sheets_id_is_refused(key, given):
    with pytest.raises(ValueError, match="GOOGLE_SHEET_ID"):
        GoogleSheet(given, key, "http://127.0.0.1")


async def test_an_unshared_sheet_names_the_address_to_share_it_with(google, sheet):
    google.shared = False
    with pytest.raises(StoreError, match=f"Share the sheet with {EMAIL}"):
        await sheet.export()
    (finding,) = await sheet.check()
    assert finding.status == "failed"
    assert EMAIL in finding.fix.english and EMAIL in finding.fix.arabic


async def test_a_revoked_key_asks_for_a_new_one(google, sheet):
    google.revoked = True
    with pytest.raises(StoreError, match="new key"):
        await sheet.export()


@pytest.mark.parametrize(
    ("fault", "fix"),
    [
        ((403, "accessNotConfigured"), "Enable the Google Drive API"),
        ((403, "fileNotExportable"), "Save as Google Sheets"),
        ((403, "cannotExportFile"), "let viewers download"),
        ((403, "exportSizeLimitExceeded"), "Move old orders"),
        ((403, "userRateLimitExceeded"), "later try"),
        (503, "later try"),
        (200, "not a workbook"),
    ],
)
async def test_each_refusal_says_its_fix(google, sheet, fault, fix):
    google.fail(fault)
    with pytest.raises(StoreError, match=fix):
        await sheet.export()
    assert (await sheet.export())[1] == google.workbook


async def test_an_export_past_the_limit_is_refused(google, sheet):
    google.workbook += bytes(google_sheet.MOST_BYTES)
    with pytest.raises(StoreError, match="too large"):
        await sheet.export()


async def test_a_slow_export_is_given_up(sheet, monkeypatch):
    monkeypatch.setattr(google_sheet, "EXPORT_SECONDS", 0)
    with pytest.raises(StoreError, match="did not answer"):
        await sheet.export()
