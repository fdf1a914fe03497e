from django import template

from memory.models import Session
from transfer import connected_tools

register = template.Library()


@register.filter
def tool_title(session: Session) -> str:
    return connected_tools.get_title(connected_tools.find_tool(session))
