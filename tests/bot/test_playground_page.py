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

from bot import playground
from bot.settings import Settings
from tests.conftest import skip_without
from tests.standins.anthropic import FakeAnthropic, after, call, error, first_example, say, use
from tests.world import SALMA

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
async def visit(browser):
    """Opens a new playground. A script error, or anything the policy blocks, fails the test."""
    faults = []

    async def visit(model=None, **options):
        key = {"anthropic_api_key": model.KEY, "anthropic_base_url": model.url} if model else {}
        url = await stack.enter_async_context(playground.running(Settings.load(port=0, **key)))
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


async def test_with_no_key_it_says_so_and_answers_by_keyboard_alone(visit):
    page, customer, _ = await visit()
    await expect(page.locator("#mode")).to_contain_text("وضع محدود")
    for key in ("Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_text("ANTHROPIC_API_KEY")).to_be_visible()
    for key in ("Escape", "Tab", "Tab", "Tab", "Enter"):  # the choice, the chat, the first example
        await page.keyboard.press(key)

    reply = post(customer, "BST-7731904")
    await reply.get_by_text("limited mode · 1 tool call").press("Enter")
    await expect(reply.get_by_text('get_order_status(order_id="1024")')).to_be_visible()


async def test_on_a_phone_a_guest_shares_a_number_and_gets_the_answer(visit):
    page, customer, staff = await visit(viewport={"width": 340, "height": 640})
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

    await write(customer, "/human")
    await expect(staff).to_be_hidden()
    await page.locator(".tabs .unread").click()
    await expect(post(staff, SALMA)).to_be_visible()


async def test_staff_take_a_case_over_and_only_the_holder_reaches_the_customer(visit):
    page, customer, staff = await visit()
    thread = staff.locator(".thread")
    await write(customer, "/human")
    await thread.get_by_role("button", name="استلام").click()
    await expect(post(thread, "حالة 1: مع منى")).to_be_focused()

    await staff.locator("select").select_option("tarek")
    await write(thread, "ملحوظة لينا بس")
    await staff.locator("select").select_option("mona")
    await write(thread, "معاك منى")
    await expect(post(thread, "معاك منى")).to_contain_text("وصلت للعميل")
    await expect(post(customer, "معاك منى").locator(".author")).to_have_text("الفريق")
    await expect(customer).not_to_contain_text("ملحوظة")

    photo = io.BytesIO()
    Image.new("RGB", (60, 40)).save(photo, "PNG")
    file = {"name": "a.png", "mimeType": "image/png", "buffer": photo.getvalue()}
    for sender, receiver in ((customer, thread), (thread, customer)):
        await sender.get_by_label("ارفق صورة").set_input_files(file)
        await write(sender, "")
        await expect(receiver.locator(".bot img")).to_have_js_property("naturalWidth", 60)

    await page.reload()
    await thread.get_by_role("button", name="قفل الحالة").click()
    await expect(post(customer, "رجعت معاك")).to_be_visible()
    await expect(thread.locator(".buttons button")).to_have_text(["فتح الحالة تاني"])


async def test_it_shows_claudes_steps_and_says_when_claude_stops_answering(visit, model):
    page, customer, _ = await visit(model)
    go_on = asyncio.Event()
    model.script(first_example, after(go_on, say("الشحن **75 جنيه**")), error(401))
    await write(customer, "الأوردر 1024 فين؟ والشحن لأسوان بكام لو طلبت بـ 640")
    await expect(customer.locator(".working")).to_be_visible()
    go_on.set()

    reply = post(customer, "الشحن 75 جنيه")
    await expect(reply.locator("strong")).to_have_text("75 جنيه")
    await reply.get_by_text(re.compile(r"claude-\S+ · 2 tool calls · \$0\.\d+ · \d")).click()
    await expect(reply.locator("section").first).to_contain_text('"fee":75')
    await expect(reply.locator("section").last).to_contain_text(re.compile(r"[1-9]\d* tokens in"))
    await expect(customer.locator(".working")).to_have_count(0)
    await expect(page.locator("#mode")).to_contain_text("اللي بيرد: claude-")

    await write(customer, "وبعدين؟")
    await expect(page.locator("#mode")).to_contain_text("وضع محدود")


async def test_an_offer_is_confirmed_then_approved_and_a_reminder_comes_later(visit, model):
    _, customer, staff = await visit(model)
    choice = customer.locator("select")
    await choice.select_option(SALMA)
    model.script(use(call("cancel_order", order_id="2051")), say("أكّدي من الزرار"))
    await write(customer, "الغي 2051")
    await customer.locator("[name=confirm]").click()
    await staff.locator("[name=approve]").click()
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


async def test_markup_stays_text_in_messages_traces_and_cards(visit, model):
    page, customer, staff = await visit(model)
    markup = "<u>x</u> &amp; <img src=x>"
    model.script(use(call("hand_over_to_staff", reason=markup)), say(f"**{markup}**"))
    await write(customer, markup)

    for place in (".person .bubble", ".bot strong", ".tool code"):
        await expect(customer.locator(place)).to_contain_text(markup)
    await expect(staff.locator("blockquote", has_text="السبب")).to_contain_text(markup)
    await expect(page.locator("main :is(u, img)")).to_have_count(0)


async def test_a_refused_message_is_given_back_to_its_writer(visit):
    _, customer, _ = await visit()
    await write(customer, "ا" * 40_001)
    await expect(customer.locator(".composer .error")).to_contain_text("40000")
    await expect(customer.locator("textarea")).to_have_value("ا" * 40_001)
