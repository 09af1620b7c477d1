"""Telling every process that searchable text has changed."""

import secrets
from typing import Literal

from sqlalchemy import Connection

from core.store import settings

Subject = Literal["products", "policies"]

# For use inside another query.
OF_POLICIES, OF_PRODUCTS = map(settings.value_of, ("policies_revision", "products_revision"))


def current(tx: Connection, subject: Subject) -> str | None:
    return settings.get(tx, f"{subject}_revision")


def renew(tx: Connection, subject: Subject) -> None:
    # Not a count, which would repeat itself after a backup is restored.
    settings.put(tx, f"{subject}_revision", secrets.token_hex(8))
