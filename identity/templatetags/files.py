"""Template filters that describe a file by its path."""

from django import template

from identity.files import paths, titles

register = template.Library()
register.filter("file_purpose", titles.get_purpose)
register.filter("is_private", paths.is_private)
