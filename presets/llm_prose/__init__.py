"""Having a language model write the identity and the methodology: one prompt, one parser, one set of checks.

A route, a pasted answer and a first meeting all use them.
"""
