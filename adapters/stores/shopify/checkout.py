"""A cart permalink, which opens Shopify's checkout and orders nothing by itself."""

import re
from urllib.parse import quote

from core.store.sync.till import Cart


def link(shop_url: str, cart: Cart) -> str:
    """In the older form, since the newer one's address has to be asked of each store."""
    lines = ",".join(f"{int(product.variant_id)}:{pieces}" for product, pieces in cart.lines)
    first_name, _, last_name = cart.name.partition(" ")
    address = {
        "first_name": first_name,
        "last_name": last_name,
        "address1": cart.address,
        "phone": cart.phone,
    }
    if place := cart.place:
        province = place.governorate.removeprefix("EG-")
        address |= {"city": place.arabic, "province": province, "country": "EG"}
    query = {f"checkout[shipping_address][{name}]": value for name, value in address.items()}
    query["discount"] = cart.code.partition(",")[0]  # a comma would start a second code
    given = {name: value for name, value in query.items() if value}
    filled = "&".join(f"{quote(name)}={_escaped(value)}" for name, value in given.items())
    return f"{shop_url.rstrip('/')}/cart/{lines}?{filled}".rstrip("?")


def _escaped(text: str) -> str:
    """Also the marks that a chat would read as styles, or as the end of a sentence."""
    return re.sub(r"[._~-]", lambda mark: f"%{ord(mark[0]):X}", quote(text, safe=""))
