"""WhatsApp, where customers write, through Meta's Cloud API."""

from adapters.whatsapp.adapter import WhatsApp
from adapters.whatsapp.settings import WhatsAppSettings

__all__ = ["WhatsApp", "WhatsAppSettings"]
