"""What Hader does. It knows no chat platform and reads no environment."""

from typing import Any

Json = dict[str, Any]
