from django import template

from memory.models import Session
from transfer import connected_tools
from transfer.history.conversations import SOURCE_NAMES

register = template.Library()


@register.filter
def tool_title(session: Session) -> str:
    tool = connected_tools.find_tool(session)
    return connected_tools.get_title(tool) or SOURCE_NAMES.get(tool, "")
