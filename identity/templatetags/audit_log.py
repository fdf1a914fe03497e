from django import template

from identity import audit_sentences

register = template.Library()
register.filter("who", audit_sentences.describe_actor)
register.simple_tag(audit_sentences.build_sentence, name="log_sentence")
