"""Hader's public Python names. Everything else may change between releases."""

from bot.errors import UserError
from bot.local import Answer, ask
from core.agent.scripted import ScriptedModel, tool_call
from core.agent.toolbox import ToolError
from core.context import Context

__all__ = ["Answer", "Context", "ScriptedModel", "ToolError", "UserError", "ask", "tool_call"]
