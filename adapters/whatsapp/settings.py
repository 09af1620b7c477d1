"""What the adapter needs to know about the shop's number."""

from dataclasses import dataclass, field

CHANNEL_NAME = "whatsapp"


@dataclass(frozen=True)
class WhatsAppSettings:
    token: str = field(repr=False)
    phone_number_id: str
    account_id: str
    app_secret: str = field(repr=False)
    verify_token: str = field(repr=False)
    api_url: str
    write_first: bool = False
    people_per_day: int = 250
