"""Which prose promises more than prices give. The Arabic here is model-written."""

from decimal import Decimal

import pytest

from core.store.catalogue.policies import Passage
from core.store.pricing.discount import Discount
from core.store.pricing.written_offers import Charged
from core.store.shipping import Rate

CHARGED = Charged(
    [
        Discount("أول أوردر", "NOUR10", percent=Decimal(10)),
        Discount("3 روج", quantity=3, bundle_price=Decimal(375)),
    ],
    [Rate("cairo", Decimal(65), free_from=Decimal(1500))],
    deposit=Decimal(200),
)


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("خصم ١٠٪ بكود nour10", True),
        ("خصم 15% بكود NOUR10", False),
        ("خصم 10% على كل حاجة", False),  # prices give it only with the code
        ("أي 3 روج مات بـ 375 بدل 450", True),
        ("أي 3 روج مات بـ 350. وخصم 10% بكود NOUR10", False),
        ("خصم 50 جنيه على الأوردر التاني", False),
        ("اشتري قطعتين والتالتة هدية", False),
        ("الشحن مجاني فوق 1,500 جنيه", True),
        ("الشحن مجاني يوم الجمعة", False),
        ("أي أوردر فوق 1000 جنيه لازم عربون 200 جنيه", True),
        ("العربون 300 جنيه", False),
        ("القماش قطن 95%", True),
        ("في الاسترجاع بيتم خصم 65 جنيه للشحن", True),
    ],
)
def test_a_passage_is_kept_only_if_prices_hold_each_figure_that_it_promises(text, is_kept):
    assert CHARGED.keeps(Passage("معلومات", text)) == is_kept
