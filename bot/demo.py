"""`hader demo`: two questions through the real loop, tools and database."""

import json

from adapters.stores import sample
from bot import clients, display
from bot.local import ask
from core.agent.scripted import ScriptedModel, tool_call

_ABOUT_A_PRODUCT = "بكام الهودي الرمادي؟"


async def run() -> None:
    """Code sends what the first question needs with it. The second needs a tool."""
    search = [tool_call("search_products", query="هودي رمادي")]
    model = ScriptedModel(_word_the_order, search, _word_the_price)
    print("The model here is scripted: it is not Claude. The loop, tools and database are real.")
    with clients.throwaway_database() as url:
        for question in (sample.FIRST_EXAMPLE, _ABOUT_A_PRODUCT):
            print(f"\nCustomer {sample.PHONE}:\n{question}\n")
            answer = await ask(
                question,
                sample=True,
                phone=sample.PHONE,
                conversation="demo",
                database_url=url,
                model=model,
            )
            print(display.steps(answer.steps, answer.ahead))
            print(f"\nReply (scripted, from those facts):\n{answer.text}")


def _word_the_order(results: list[str]) -> str:
    told = json.loads(results[0])
    order, shipping = told["order 1024"], told["shipping أسوان"]
    return (
        f"أوردر {order['order_id']} {order['status_text']}، وهيوصلك {order['expected_text']}. "
        f"والشحن ل{shipping['place']} {shipping['fee']} جنيه."
    )


def _word_the_price(results: list[str]) -> str:
    product = json.loads(results[0])["products"][0]
    return f"عندنا {product['name']} بـ {product['price']} جنيه."
