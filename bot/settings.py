"""The settings. Nothing else reads the environment."""

import ipaddress
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import permutations
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

from pydantic import (
    AfterValidator,
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    TypeAdapter,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from bot.errors import UserError
from core.wording.importing import Text

_PAAS_VARIABLES = ("DYNO", "RENDER", "RAILWAY_ENVIRONMENT", "RAILWAY_PROJECT_ID", "FLY_APP_NAME")


def _shaped(pattern: str, like: str) -> AfterValidator:
    def check(value: str | SecretStr) -> str | SecretStr:
        if not re.fullmatch(pattern, reveal(value) if isinstance(value, SecretStr) else value):
            raise ValueError(f"should look like {like}")
        return value

    return AfterValidator(check)


def _web_address(url: str) -> str:
    try:
        TypeAdapter(HttpUrl).validate_python(url)
    except ValidationError:
        raise ValueError("should be a full address, like https://example.com") from None
    return url.rstrip("/")


def _encrypted(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme != "https" and not _is_loopback(parts.hostname or ""):
        raise ValueError("must start with https://, since the store's keys are sent to it")
    return url


def _is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


Url = Annotated[str, AfterValidator(_web_address)]
StoreUrl = Annotated[Url, AfterValidator(_encrypted)]
Token = Annotated[SecretStr, _shaped(r"[!-~]+", "one word, in Latin letters")]
DatabaseUrl = Annotated[
    SecretStr,
    _shaped(
        r"sqlite:///(?!:memory:).+|postgres(ql)?(\+psycopg)?://.*",
        "sqlite:///hader.db or postgresql://user:password@host/name",
    ),
]
TelegramToken = Annotated[SecretStr, _shaped(r"\d+:[\w-]+", "123456:ABC-def, as BotFather gave it")]
WebhookSecret = Annotated[
    SecretStr, _shaped(r"[A-Za-z0-9_-]{1,256}", "up to 256 letters, digits, _ and -")
]
MetaId = Annotated[str, _shaped(r"[0-9]*", "106540352242922: the id that Meta shows, in digits")]
SlackChannelId = Annotated[
    str, _shaped(r"[CG][A-Z0-9_]+", "C0123ABCD: the channel's id, not its name")
]
SlackUsers = Annotated[str, _shaped(r"([UW][A-Z0-9_]+[\s,،]*)*", "U0123ABCD,U0456EFGH: member ids")]


def _told_by_host() -> dict[str, str]:
    """Render gives each web service its address, so a deploy there needs no PUBLIC_URL."""
    address = os.environ.get("RENDER_EXTERNAL_URL")
    return {"public_url": address} if address else {}


class Settings(BaseSettings):
    """Each field is the variable of that name in capitals. docs/settings.md explains them."""

    model_config = SettingsConfigDict(
        env_file=".env", env_file_encoding="utf-8-sig", extra="ignore", frozen=True
    )

    anthropic_api_key: Token | None = None
    anthropic_workspace_id: Token | None = None
    anthropic_base_url: Url = "https://api.anthropic.com"
    hader_model: str = "claude-sonnet-5"

    database_url: DatabaseUrl | None = None
    port: Annotated[int, Field(ge=0, le=65535)] = 8000
    hader_host: str | None = None
    public_url: Url | None = None
    hader_metrics_token: Token | None = None
    hader_lease_seconds: Annotated[float, Field(ge=0.5, le=3600)] = 30
    hader_concurrent_turns: PositiveInt = 100

    hader_daily_budget_usd: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 20
    hader_customer_budget_usd: Annotated[float, Field(gt=0, allow_inf_nan=False)] = 2
    hader_messages_per_minute: PositiveInt = 20
    hader_messages_per_day: PositiveInt = 200
    hader_retention_days: Annotated[int, Field(ge=1, le=36_500)] = 180
    hader_files_megabytes: PositiveInt = 300

    woocommerce_url: StoreUrl | None = None
    woocommerce_key: Token | None = None
    woocommerce_secret: Token | None = None
    woocommerce_webhook_secret: SecretStr | None = None
    shopify_url: StoreUrl | None = None
    shopify_client_id: Token | None = None
    shopify_client_secret: Token | None = None
    google_sheet_id: str | None = None
    google_service_account_json: SecretStr | None = None
    google_api_url: StoreUrl = "https://www.googleapis.com"
    bosta_api_key: Token | None = None
    bosta_webhook_secret: Token | None = None
    bosta_api_url: StoreUrl = "https://app.bosta.co/api/v2"

    transcription_url: Url | None = None
    transcription_api_key: Token | None = None
    transcription_model: str | None = None

    telegram_bot_token: TelegramToken | None = None
    telegram_webhook_secret: WebhookSecret | None = None
    telegram_api_url: Url = "https://api.telegram.org"
    hader_telegram_sends_per_second: PositiveFloat = 30
    hader_telegram_take_over: bool = False

    whatsapp_token: Token | None = None
    whatsapp_phone_number_id: MetaId = ""
    whatsapp_account_id: MetaId = ""
    whatsapp_app_secret: Token | None = None
    whatsapp_verify_token: SecretStr | None = None
    whatsapp_api_url: StoreUrl = "https://graph.facebook.com/v26.0"
    whatsapp_write_first: bool = False
    hader_whatsapp_people_per_day: PositiveInt = 250

    slack_bot_token: Token | None = None
    slack_signing_secret: Token | None = None
    slack_app_token: Token | None = None
    slack_support_channel: SlackChannelId | None = None
    slack_approvers: SlackUsers = ""
    slack_api_url: Url = "https://slack.com/api"

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: dict[str, Any]) -> dict[str, Any]:
        tidied = {name: v.strip() if isinstance(v, str) else v for name, v in given.items()}
        return _told_by_host() | {name: value for name, value in tidied.items() if value != ""}

    @classmethod
    def load(cls, **overrides: Any) -> Self:
        try:
            return cls(**overrides)
        except ValidationError as error:
            faults = (
                f"{str(fault['loc'][0]).upper()} {fault['msg'].removeprefix('Value error, ')}."
                for fault in error.errors()
            )
            raise UserError("\n".join(faults).replace(" Input should", " should")) from None
        except UnicodeDecodeError:
            raise UserError("The file .env is not UTF-8 text. Save it again as UTF-8.") from None

    @property
    def on_paas(self) -> bool:
        return any(os.environ.get(name) for name in _PAAS_VARIABLES)

    @property
    def host(self) -> str:
        return self.hader_host or ("0.0.0.0" if self.public_url or self.on_paas else "127.0.0.1")

    @property
    def is_public(self) -> bool:
        return bool(self.public_url) or not _is_loopback(self.host)

    @property
    def has_whatsapp(self) -> bool:
        return all(getattr(self, name) for name in ("whatsapp_token", *_FOR_WHATSAPP))

    @property
    def has_chat(self) -> bool:
        return bool(self.telegram_bot_token or self.whatsapp_token or self.slack_bot_token)

    @property
    def has_source(self) -> bool:
        stores = self.woocommerce_url or self.shopify_url or self.google_sheet_id
        return bool(stores or self.bosta_api_key)

    @property
    def approvers(self) -> frozenset[str]:
        return frozenset(re.findall(r"\w+", self.slack_approvers))

    def database(self, *, sample: bool) -> str:
        if self.database_url:
            return reveal(self.database_url)
        if self.on_paas and self.has_chat and not sample:
            raise UserError(
                "DATABASE_URL is not set. This host wipes its disk at every deploy, and a SQLite "
                "file would take every conversation with it. Add PostgreSQL and set DATABASE_URL."
            )
        return "sqlite:///hader-sample.db" if sample else "sqlite:///hader.db"

    def secrets(self) -> list[str]:
        return [reveal(value) for _, value in self if isinstance(value, SecretStr)]

    def half_configured(self) -> list[Text]:
        """A sentence for each variable that is useless without another."""
        problems = [
            Text(
                f"{name.upper()} is set, but {needed.upper()} is not. "
                f"Set it, or unset {name.upper()}.",
                f"خانة {name.upper()} متشتغلش من غير خانة {needed.upper()}. "
                "املوا التانية، أو امسحوا الأولى.",
            )
            for name, needed in _NEEDS
            if getattr(self, name) and not getattr(self, needed)
        ]
        if self.slack_bot_token and not (self.slack_signing_secret or self.slack_app_token):
            problems.append(_SLACK_UNHEARD)
        if self.woocommerce_url and self.shopify_url:
            problems.append(_TWO_STORES)
        return problems


_SLACK_UNHEARD = Text(
    "SLACK_BOT_TOKEN is set, but Slack has no way to reach the bot. "
    "Set SLACK_APP_TOKEN for Socket Mode, or SLACK_SIGNING_SECRET for HTTP.",
    "سلاك مش عارف يوصل للبوت. حطّوا التوكن اللي أوله xapp في خانة SLACK_APP_TOKEN.",
)
_TWO_STORES = Text(
    "WOOCOMMERCE_URL and SHOPIFY_URL are both set. Keep one store.",
    "البوت بيتربط بمتجر واحد بس. امسحوا خانة WOOCOMMERCE_URL أو خانة SHOPIFY_URL.",
)
_FOR_WHATSAPP = (
    "whatsapp_phone_number_id",
    "whatsapp_account_id",
    "whatsapp_app_secret",
    "whatsapp_verify_token",
)
_NEEDS = [
    ("transcription_api_key", "transcription_url"),
    ("telegram_webhook_secret", "telegram_bot_token"),
    ("slack_signing_secret", "slack_bot_token"),
    ("slack_app_token", "slack_bot_token"),
    ("slack_support_channel", "slack_bot_token"),
    ("slack_approvers", "slack_bot_token"),
    ("woocommerce_webhook_secret", "woocommerce_url"),
    ("bosta_webhook_secret", "bosta_api_key"),
    ("whatsapp_write_first", "whatsapp_token"),
    *(pair for name in _FOR_WHATSAPP for pair in permutations(("whatsapp_token", name))),
    *permutations(("woocommerce_url", "woocommerce_key")),
    *permutations(("woocommerce_url", "woocommerce_secret")),
    *permutations(("shopify_url", "shopify_client_id")),
    *permutations(("shopify_url", "shopify_client_secret")),
    *permutations(("google_sheet_id", "google_service_account_json")),
]


def reveal(secret: SecretStr | None) -> str:
    return secret.get_secret_value() if secret else ""


def other_variables() -> dict[str, str]:
    """For a child process. It opens strangers' files, and has no use for a token."""
    ours = Settings.model_fields
    return {name: value for name, value in os.environ.items() if name.lower() not in ours}


@contextmanager
def hidden(variable: str) -> Iterator[None]:
    """Keeps a variable from a library. A program that imports Hader still has it afterwards."""
    value = os.environ.pop(variable, None)
    try:
        yield
    finally:
        if value is not None:
            os.environ[variable] = value
