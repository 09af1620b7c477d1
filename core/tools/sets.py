"""Which tools each audience has. A new tool is one function, and one entry here."""

from core.agent.toolbox import ToolFunction
from core.tools import (
    book,
    call_list,
    changes,
    dates,
    desk,
    edits,
    handoff,
    mailings,
    orders,
    placing,
    policies,
    prices,
    products,
    reminders,
    report,
    setup,
    shipping,
    withdrawal,
)

SHARED: list[ToolFunction] = [
    orders.get_order_status,
    shipping.shipping_cost,
    products.search_products,
    prices.price_basket,
    policies.search_policies,
    placing.place_order,
    changes.cancel_order,
    changes.change_address,
    changes.change_items,
    changes.request_return,
    changes.request_order_change,
    withdrawal.withdraw_confirmation,
    call_list.confirm_order,
    dates.get_current_datetime,
    dates.add_duration_to_datetime,
    reminders.set_reminder,
    reminders.list_reminders,
    reminders.cancel_reminder,
]

CUSTOMER: list[ToolFunction] = [
    *SHARED,
    orders.list_my_orders,
    handoff.hand_over_to_staff,
]

STAFF: list[ToolFunction] = [
    *SHARED,
    orders.find_orders,
    edits.update_order,
    edits.update_product,
    edits.set_shipping,
    book.sales_report,
    book.low_stock,
    book.export_store,
    desk.read_conversation,
    desk.list_conversations,
    desk.list_cases,
    desk.open_case,
    mailings.message_customers,
    desk.link_order,
    desk.mute_customer,
    desk.pause_model,
    call_list.call_list,
    report.support_report,
    policies.set_policy,
    setup.set_store_details,
    setup.check_setup,
]
