"""Have an LLM write the identity and the methodology: the prompt, the parser, the checks and repairs.

An LLM route, a pasted answer and a first meeting all use these modules.
"""
