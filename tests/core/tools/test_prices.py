"""Pricing a basket. The Arabic here is model-written."""

import json
from datetime import date
from decimal import Decimal

from core.store.pricing import discounts
from core.store.pricing.discount import Discount
from core.store.profile import Selling
from core.wording import discounts as words
from tests.core.steps import edit_order, edit_store
from tests.standins.anthropic import call, say, use
from tests.world import AHMED

TEES = [{"sku": "NW-101-M", "quantity": 2}, {"sku": "NW-102-L"}]  # 660
TEN = Discount("خصم", "TEN10", percent=Decimal(10))


async def priced(customer, code="", items=TEES):
    asked = {"items": items, "governorate": "أسوان", "discount_code": code}
    return (await customer.uses("price_basket", **asked)).data


async def test_a_basket_is_priced_in_parts_that_a_reply_may_quote(world):
    three = Discount("أي 3", quantity=3, bundle_price=Decimal(600))
    await world.program.db.write(discounts.save, [TEN, three])
    await edit_store(world, selling=Selling(deposit=200, deposit_from=600))
    customer = await world.customer()
    reply = (
        "المنتجات 660 جنيه والخصم 120 جنيه، يعني 540، والشحن 75، الإجمالي 615 جنيه. "
        "العربون 200 جنيه والباقي 415 جنيه."
    )
    asked = {"items": TEES, "governorate": "أسوان", "discount_code": "ten ١٠"}
    world.model.script(use(call("price_basket", **asked)), say(reply))

    (answer,) = await customer.says("الحساب كام بكود ten ١٠؟")

    assert answer.text == reply
    one = await priced(customer, items=TEES[1:])
    assert [one[part] for part in ("goods", "discount", "shipping", "total")] == [220, 0, 75, 295]
    assert "deposit" not in one
    many = [each | {"quantity": 5} for each in TEES]
    assert (await priced(customer, items=many))["shipping"] == 0
    below = await priced(customer, "TEN10", items=many)
    assert below["shipping"] == 75 and "free_from" in below["next"]


async def test_a_refused_code_says_why_and_the_basket_is_priced_without_it(world):
    terms = {
        "OLD": ({"until": date(2026, 11, 30)}, "30/11/2026"),
        "FIRST": ({"first_order_only": True}, words.FIRST_ORDER_ONLY),
        "BIG": ({"minimum": Decimal(700)}, "ناقص 40 جنيه"),
        "POLO": ({"skus": ("NW-103-M",)}, words.OTHER_PRODUCTS),
        "FOUR": ({"quantity": 4}, "4 قطع"),
        "ONCE": ({"most_uses": 1}, words.USED_UP),
    }
    made = [Discount(code, code, free_shipping=True, **more) for code, (more, _) in terms.items()]
    await world.program.db.write(discounts.save, made)
    await world.program.db.write(discounts.record, "1025", made[-1:])
    ahmed = await world.customer(AHMED)

    for code, (_, reason) in terms.items():
        result = await priced(ahmed, code)
        assert reason in result["code_refused"] and result["total"] == 735

    await edit_order(world, "1025", "status = 'cancelled'")
    assert (await priced(ahmed, "once"))["total"] == 660
    assert (await priced(await world.customer("01099999999"), "first"))["total"] == 660


async def test_codes_cannot_be_guessed_at_speed_even_in_one_step(world):
    await world.program.db.write(discounts.save, [TEN])
    guesser, other = await world.customer(AHMED), await world.customer()
    guesses = [call("price_basket", items=TEES, discount_code=f"TRY{n}") for n in range(9)]
    world.model.script(use(*guesses), say("مفيش كود منهم شغال."))

    await guesser.says("جرب دول")

    results = world.model.requests[-1]["messages"][-1]["content"]
    refusals = [json.loads(each["content"])["code_refused"] for each in results]
    assert (refusals.count(words.UNKNOWN_CODE), refusals.count(words.TOO_MANY_TRIES)) == (5, 4)
    assert (await priced(guesser, "TEN10"))["code_refused"] == words.TOO_MANY_TRIES
    assert (await priced(other, "TEN10"))["discount"] == 66
    await world.wait(hours=1)
    assert (await priced(guesser, "TEN10"))["discount"] == 66
