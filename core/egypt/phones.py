"""Phone numbers, reduced to one spelling so that they can be compared."""

import phonenumbers
from phonenumbers import PhoneNumberFormat

from core.egypt.arabic import visible

_MOBILE = (phonenumbers.PhoneNumberType.MOBILE, phonenumbers.PhoneNumberType.FIXED_LINE_OR_MOBILE)


def mobile(text: str) -> str | None:
    """The international form of a mobile number, Egyptian unless it says otherwise."""
    # A spreadsheet that took the number for a quantity leaves ".0" behind it.
    cleaned = " ".join(visible(text).replace("ـ", "").split()).removesuffix(".0")
    try:
        number = phonenumbers.parse(cleaned, "EG")
    except phonenumbers.NumberParseException:
        return None
    # Validity isn't enough: an 015 number one digit short is a valid landline.
    if phonenumbers.number_type(number) not in _MOBILE:
        return None
    return phonenumbers.format_number(number, PhoneNumberFormat.E164)


def dialled(phone: str) -> str:
    """An international number as it is dialled in Egypt."""
    return "0" + phone[3:] if phone.startswith("+20") else phone


def unbroken(text: str) -> str | None:
    """A mobile or a landline as it is dialled in Egypt, in digits alone."""
    try:
        number = phonenumbers.parse(text, "EG")
    except phonenumbers.NumberParseException:
        return None
    if not phonenumbers.is_valid_number(number):
        return None
    return dialled(phonenumbers.format_number(number, PhoneNumberFormat.E164)).replace("+", "00")
