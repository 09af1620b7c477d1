"""What a question was about, told from the tools that answered it."""

_OF_TOOL = {
    "get_order_status": "orders",
    "list_my_orders": "orders",
    "shipping_cost": "shipping",
    "search_products": "products",
    "price_basket": "products",
    "show_products": "products",
    "notify_when_in_stock": "products",
    "search_policies": "policies",
    "place_order": "buying",
    "cancel_order": "cancellations",
    "change_address": "changes",
    "change_items": "changes",
    "confirm_order": "orders",
    "request_order_change": "changes",
    "request_return": "returns",
    "set_reminder": "reminders",
    "list_reminders": "reminders",
    "cancel_reminder": "reminders",
    "hand_over_to_staff": "staff",
}
_ONLY_A_STEP = {"get_current_datetime", "add_duration_to_datetime", "withdraw_confirmation"}


def of(tools: str) -> set[str]:
    return {_OF_TOOL.get(tool, "other") for tool in tools.split() if tool not in _ONLY_A_STEP}
