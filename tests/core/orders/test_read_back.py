"""A new address, in a store that then works the order's total out again."""

from decimal import Decimal

import pytest

from core.wording import sources as words
from tests.standins.server import eventually
from tests.standins.woocommerce import FakeWooCommerce
from tests.world import AHMED


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_she_hears_the_stores_total_and_staff_how_to_reach_the_quoted_one(stopped_world):
    world, vat = stopped_world, Decimal("0.14")

    async def readdress(number, place, tax_rate):
        shop.tax_rate = tax_rate
        asked = await ahmed.uses(
            "change_address", order_id=number, governorate=place, address="شارع النيل"
        )
        (told,) = await ahmed.presses(asked.sent[-1], "confirm")
        assert words.DIFFERENCE_WITH_STAFF in told.text
        assert "عدّلوا الشحن" not in world.cards[-1].visible
        return told.text, world.cards[-1].visible

    async with FakeWooCommerce() as shop:
        shop.clock = lambda: world.now
        shop.orders[shop.add_order("1", AHMED)]["total"] = "600.00"  # set by a plugin's code
        shop.add_order("2", AHMED)  # from before the store charged tax
        shop.tax_rate = vat
        taxed = shop.add_order("3", AHMED)
        await world.start(sample=False, **shop.environment())
        await eventually(lambda: world.rows("select * from settings where name like 'trouble%'"))
        await world.execute(
            "insert into shipping_rates values ('EG-C', 4500, null, ''), ('EG-ASN', 7500, null, '')"
        )
        ahmed = await world.customer(AHMED)

        told, card = await readdress("1", "Cairo", 0)
        assert "هيبقى 685 جنيه" in told and "(600 جنيه)" in told
        assert "685 جنيه بدل 600" in card

        told, card = await readdress("2", "Cairo", vat)
        assert "هيبقى 780.9 جنيه" in told and "780.9 جنيه بدل 685" in card

        told, card = await readdress("3", "Aswan", vat)
        assert "هيبقى 815.1 جنيه" in told and "يبقى 804.6 جنيه شامل" in card
        assert words.FEE_WAS_TAXED.format(fee=75, taxed=85.5) in card
        assert "804.6 جنيه شامل" in shop.notes_of(taxed)[0]
        await world.crash()
