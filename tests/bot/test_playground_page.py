"""The page in a real Chromium, over the real core."""

import asyncio
import io
import re
import shutil
from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest
import pytest_asyncio
from PIL import Image
from playwright.async_api import async_playwright, expect
from yarl import URL

from bot import playground
from bot.settings import Settings
from core.wording.playground import CAUSES, OUTCOMES
from tests.conftest import skip_without
from tests.standins.anthropic import FakeAnthropic, after, call, error, first_example, say, use
from tests.world import AHMED, SALMA

PHONE = {"width": 375, "height": 560}  # less the browser's own bars

pytestmark = pytest.mark.asyncio(loop_scope="module")
expect.set_options(timeout=30_000)  # only keeps a broken test from hanging


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    if not (chromium := shutil.which("chromium")):
        skip_without("Chromium")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium)


@pytest_asyncio.fixture(loop_scope="module")
async def model():
    async with FakeAnthropic() as fake:
        yield fake
    assert not fake.rejected


@pytest_asyncio.fixture(loop_scope="module")
async def program():
    """Closing it stops the playground."""
    async with AsyncExitStack() as stack:
        yield stack


@pytest_asyncio.fixture(loop_scope="module")
async def visit(browser, program):
    """Opens a new playground. A script error, or anything the policy blocks, fails the test."""
    faults = []

    async def visit(model=None, **options):
        key = {"anthropic_api_key": model.KEY, "anthropic_base_url": model.url} if model else {}
        url = await program.enter_async_context(playground.running(Settings.load(port=0, **key)))
        page = await stack.enter_async_context(await browser.new_page(**options))
        page.on("pageerror", faults.append)
        page.on(
            "console", lambda line: "Content Security" in line.text and faults.append(line.text)
        )
        await page.goto(url)
        return page, page.locator("#customer"), page.locator("#staff")

    async with AsyncExitStack() as stack:
        yield visit
    assert not faults


async def write(place, text):
    await place.locator("textarea").last.fill(text)
    await place.locator("textarea").last.press("Enter")


def post(place, text):
    return place.locator(".post:visible", has_text=text)


async def attach(place, name, data, mime_type):
    file = {"name": name, "mimeType": mime_type, "buffer": data}
    await place.get_by_label("إرفاق صورة أو ملف").set_input_files(file)


def png(width, height):
    photo = io.BytesIO()
    Image.new("RGB", (width, height)).save(photo, "PNG")
    return photo.getvalue()


async def starts_in_view(part):
    await expect(part).to_be_in_viewport()
    edges = "p => [p, p.closest('.scroll')].map(each => each.getBoundingClientRect().top)"
    top, of_the_pane = await part.evaluate(edges)
    return top >= of_the_pane


async def test_with_no_key_it_says_so_and_answers_by_keyboard_alone(visit):
    page, customer, _ = await visit()
    await expect(page.locator("#mode")).to_contain_text("وضع محدود")
    for key in ("Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_text("ANTHROPIC_API_KEY")).to_be_visible()
    for key in ("Escape", "Tab", "Tab", "Tab", "Enter"):  # the choice, the chat, the first example
        await page.keyboard.press(key)

    reply = post(customer, "BST-7731904")
    await expect(reply).to_contain_text(CAUSES["no_key"])
    await reply.get_by_text("رد من الوضع المحدود").press("Enter")
    await expect(reply.get_by_text('get_order_status(order_id="1024")')).to_be_visible()


async def test_on_a_phone_a_guest_shares_a_number_and_all_opens_at_its_start(visit):
    page, customer, staff = await visit(viewport=PHONE)
    await customer.locator("select").select_option("guest-1")
    await write(customer, f"2050 {'ه' * 300}")
    phone = customer.get_by_label("رقم الموبايل")
    await phone.fill("123")
    await phone.press("Enter")
    await expect(customer.get_by_text("مش رقم موبايل")).to_be_visible()
    await phone.fill(SALMA)
    await phone.press("Enter")

    await expect(post(customer, "BST-5528417")).to_be_visible()
    await expect(phone).to_be_hidden()
    await expect(customer.locator("option[value=guest-2]")).to_be_attached()
    for box in (page.locator("html"), customer.locator(".scroll")):
        assert await box.evaluate("box => box.scrollWidth <= box.clientWidth")

    await write(customer, "2050 و2051، والشحن لأسوان بكام؟")
    long_reply = post(customer, "75 جنيه")
    assert await starts_in_view(long_reply)
    await expect(long_reply.locator(".trace")).not_to_be_in_viewport()

    await write(customer, "/human")
    await expect(staff).to_be_hidden()
    await page.locator(".tabs .unread").click()
    card = post(staff, "BST-5528417").first
    assert await starts_in_view(card)
    await expect(staff.locator(".thread textarea")).not_to_be_in_viewport()
    await staff.locator(".thread textarea").focus()
    await expect(staff.get_by_role("button", name="حساب جديد 1")).to_be_in_viewport(ratio=1)
    await expect(staff.locator("[name=take_over]")).to_be_in_viewport(ratio=1)
    await page.reload()
    await expect(staff.locator(".thread textarea")).to_be_in_viewport()
    await expect(customer).to_be_hidden()


async def test_staff_take_a_case_over_and_words_and_files_go_both_ways(visit, tmp_path):
    page, customer, staff = await visit()
    thread = staff.locator(".thread")
    await write(customer, "/human")
    await thread.locator("[name=take_over]").click()
    await expect(thread.get_by_role("button", name="مع منى")).to_be_focused()

    await staff.locator("select").select_option("tarek")
    await write(thread, "ملحوظة لينا بس")
    await staff.locator("select").select_option("mona")
    await write(thread, "معاك منى")
    await expect(post(thread, "معاك منى")).to_contain_text("وصلت للعميل")
    await expect(post(customer, "معاك منى").locator(".author")).to_have_text("الفريق")
    await expect(customer).not_to_contain_text("ملحوظة")

    for sender, receiver in ((thread, customer), (customer, thread)):
        await attach(sender, "إيصال.png", png(400, 1200), "image/png")
        await write(sender, "")
        await expect(receiver.locator(".bot img")).to_have_js_property("naturalWidth", 400)
    await thread.locator(".bot img").click()
    assert (await page.locator("#large img").bounding_box())["width"] >= 400
    await page.keyboard.press("Escape")

    await attach(customer, "تحويل.pdf", b"%PDF-1.7", "application/pdf")
    await write(customer, "ده التحويل")
    async with page.expect_download() as download:
        await thread.get_by_role("link", name=".pdf").click()
    assert (await (await download.value).path()).read_bytes() == b"%PDF-1.7"
    await attach(customer, "بايظة.png", b"not a picture", "image/png")
    await write(customer, "")
    await expect(customer.get_by_role("link", name="بايظة.png")).to_be_visible()

    with (tmp_path / "فيلم.mp4").open("wb") as huge:
        huge.truncate(4 * 1024**3)
    await customer.get_by_label("إرفاق صورة أو ملف").set_input_files(huge.name)
    await expect(customer.locator(".composer .error")).to_contain_text("«فيلم.mp4» أكبر من 32")

    await thread.locator("[name=close]").dblclick()
    await expect(thread.locator("textarea")).to_be_hidden()
    await thread.get_by_role("button", name="اتقفلت").click()
    await expect(post(thread, "معاك منى")).to_be_visible()


async def test_among_three_cases_the_view_stays_and_so_does_all_else_through_a_restart(
    visit, program
):
    page, customer, staff = await visit(viewport={"width": 1100, "height": 620})
    threads, who = staff.locator(".thread"), customer.locator("select")
    for count, person in enumerate((AHMED, SALMA, "guest-1"), start=1):
        await who.select_option(person)
        await write(customer, "/human")
        await expect(threads).to_have_count(count)
        await expect(threads.last.locator("header")).to_be_in_viewport()
    ahmeds, guests_box = threads.first, threads.last.get_by_placeholder("حساب جديد 1")
    await staff.locator("select").select_option("tarek")
    await guests_box.fill("رد لسه بيتكتب")
    place = await guests_box.bounding_box()

    await customer.locator("textarea").fill("مسودة الزائر")
    await attach(customer, "صورة.png", png(4, 4), "image/png")
    await expect(customer.locator(".attached")).to_contain_text("صورة.png")
    await attach(customer, "فاضي.txt", b"", "text/plain")
    await expect(customer.locator(".composer")).to_contain_text("«فاضي.txt» فاضي")
    await who.select_option(AHMED)
    await expect(customer.locator("textarea")).to_have_value("")
    await expect(customer.locator(".composer")).not_to_contain_text(re.compile("png|txt"))
    await write(customer, "حد يرد")
    await expect(ahmeds).to_contain_text("حد يرد")
    await expect(post(customer, "حد يرد").locator("+ .bot")).to_be_visible()
    assert await guests_box.bounding_box() == pytest.approx(place, abs=1)
    await expect(ahmeds.locator("header .unread")).to_be_visible()

    await who.select_option("guest-1")
    await page.reload()
    await expect(guests_box).to_have_value("رد لسه بيتكتب")
    assert await guests_box.bounding_box() == pytest.approx(place, abs=1)
    await expect(customer.locator(".attached")).to_contain_text("صورة.png")
    await expect(who).not_to_contain_text("●")
    await expect(threads.last.locator("header .unread")).to_be_hidden()
    await expect(page.locator("#restarted")).to_be_hidden()
    await staff.locator(".news").click()
    await expect(ahmeds.locator("header")).to_be_in_viewport()

    await program.aclose()
    await expect(page.locator("#offline")).to_be_visible()
    await program.enter_async_context(playground.running(Settings.load(port=URL(page.url).port)))
    await expect(page.locator("#restarted:visible")).to_contain_text("رد لسه بيتكتب")
    await expect(who).to_have_value("guest-1")
    await expect(staff.locator("select")).to_have_value("tarek")
    await expect(customer.locator("textarea")).to_have_value("مسودة الزائر")
    await expect(customer.locator(".composer")).to_contain_text("«صورة.png» محتاج يترفع تاني")
    await write(customer, "/human")
    await expect(threads.locator("textarea")).to_have_value("")


async def test_it_shows_claudes_steps_and_says_why_claude_did_not_answer(visit, model):
    page, customer, _ = await visit(model)
    go_on = asyncio.Event()
    styled = say("## الشحن 🚚\n- الشحن **75 جنيه**\n- *لأسوان* ~~بس~~ `BST-7731904`")
    model.script(first_example, after(go_on, styled), *[say("بـ 987 جنيه")] * 2, error(401))
    await write(customer, "الأوردر 1024 فين؟ والشحن لأسوان بكام لو طلبت بـ 640")
    await expect(customer.locator(".working")).to_be_visible()
    go_on.set()

    reply = post(customer, "الشحن 75 جنيه")
    await expect(reply.locator(".bubble")).to_have_text(
        "الشحن 🚚 • الشحن 75 جنيه • لأسوان بس BST-7731904"
    )
    await expect(reply.locator(".bubble :is(strong, em, s, code)")).to_have_text(
        ["الشحن 🚚", "75 جنيه", "لأسوان", "بس", "BST-7731904"]
    )
    await reply.get_by_text(re.compile(r"رد من Claude · 0\.\d+ دولار · .+ ثانية")).click()
    await expect(reply.locator("section").first).to_contain_text('"fee":75')
    await expect(reply.locator("section").last).to_contain_text(re.compile(r"[1-9]\d* tokens in"))
    await expect(customer.locator(".working")).to_have_count(0)
    await expect(page.locator("#mode")).to_contain_text("اللي بيرد: claude-")

    await write(customer, "والتغليف بكام؟")
    await expect(post(customer, CAUSES["invented"])).to_contain_text(OUTCOMES["stopped"])
    await expect(page.locator("#mode")).to_contain_text("اللي بيرد: claude-")  # nothing is down

    await write(customer, "وبعدين؟")
    await expect(post(customer, CAUSES["account"])).to_contain_text(OUTCOMES["limited"])
    await expect(page.locator("#mode")).to_contain_text("الوضع المحدود")
    await expect(page.locator("#why")).to_have_text(CAUSES["account"])


async def test_an_offer_is_confirmed_then_approved_and_a_reminder_comes_later(visit, model):
    _, customer, staff = await visit(model)
    choice = customer.locator("select")
    await choice.select_option(SALMA)
    model.script(use(call("cancel_order", order_id="2051")), say("أكّدي من الزرار"))
    await write(customer, "الغي 2051")
    await customer.locator("[name=confirm]").click()
    await staff.locator("header", has_text="سلمى").locator("[name=approve]").click()
    await expect(post(customer, "أوردر 2051 اتلغى")).to_be_visible()
    await expect(customer.locator("[name=confirm]")).to_have_count(0)

    def remind(_):
        soon = datetime.now(UTC) + timedelta(seconds=2)
        return use(call("set_reminder", text="أكلّم ماما", at=soon.isoformat()))

    model.script(remind, say("حاضر، هفكّرك"))
    await write(customer, "فكّرني كمان شوية")
    await choice.select_option(index=0)
    await expect(customer.get_by_text("تذكير: أكلّم ماما")).to_be_attached()
    await expect(customer.locator(".post:visible")).to_have_count(0)
    await expect(choice.locator(f"[value='{SALMA}']")).to_contain_text("●")


async def test_markup_stays_text_everywhere_and_a_refused_message_is_given_back(visit, model):
    page, customer, staff = await visit(model)
    markup = "<u>x</u> &amp; <img src=x>"
    model.script(use(call("hand_over_to_staff", reason=markup)), say(f"**{markup}**"), say("تمام"))
    await write(customer, markup)

    for place in (".person .bubble", ".bot strong", ".tool code"):
        await expect(customer.locator(place)).to_contain_text(markup)
    await expect(staff.locator("blockquote", has_text="السبب")).to_contain_text(markup)
    await attach(customer, f"{markup}.txt", b"x", "text/plain")
    await write(customer, "")
    await expect(customer.locator(".file")).to_contain_text(markup)
    await expect(page.locator("main :is(u, img)")).to_have_count(0)

    await write(customer, "ا" * 40_001)
    await expect(customer.locator(".composer .error")).to_contain_text("40000")
    await expect(customer.locator("textarea")).to_have_value("ا" * 40_001)
