"""The one expression language of layouts, conditions, watches and messages.

`syntax` reads the text. `compiler` turns it into terms for the core, and asks a `Scope` what each name means.
"""
