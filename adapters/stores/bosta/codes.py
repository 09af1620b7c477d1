"""Bosta's codes. Its labels can't be trusted: a returned parcel may read "Delivered"."""

from core.store.parcels import ParcelState, Reason

SHOP_MUST_ACT = 103
ABOUT_RETURNS = range(20, 31)  # exceptions that are no visit to the customer

STATES = {
    **dict.fromkeys((10, 11, 20, 25), ParcelState.AT_SHOP),
    21: ParcelState.COLLECTED,
    24: ParcelState.AT_WAREHOUSE,
    30: ParcelState.BETWEEN_HUBS,
    41: ParcelState.OUT_FOR_DELIVERY,
    45: ParcelState.DELIVERED,
    47: ParcelState.VISIT_FAILED,
    **dict.fromkeys((46, 60), ParcelState.RETURNED),
    **dict.fromkeys((48, 49), ParcelState.CALLED_OFF),
    100: ParcelState.LOST,
    101: ParcelState.DAMAGED,
    **dict.fromkeys((102, SHOP_MUST_ACT, 105), ParcelState.HELD),
}
# 101, a suspicious recipient, is left out: it is not for the customer to read.
REASONS = {
    1: Reason.ABSENT,
    2: Reason.ADDRESS_CHANGED,
    3: Reason.POSTPONED,
    4: Reason.WANTS_TO_OPEN,
    5: Reason.UNCLEAR_DETAILS,
    6: Reason.SHOP_CANCELLED,
    7: Reason.NO_ANSWER,
    8: Reason.REFUSED,
    12: Reason.NOT_COVERED,
    13: Reason.UNCLEAR_ADDRESS,
    14: Reason.WRONG_PHONE,
    100: Reason.WEATHER,
}
