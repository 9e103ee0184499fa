"""How `make docs` builds the manual and the reference into one searchable site. Paths are from the repository's top."""

project = "gbcore"
extensions = ["myst_parser", "sphinx.ext.autodoc"]
root_doc = "docs/index"
include_patterns = ["*.md", "docs/**"]
exclude_patterns = [".*", "build", "editors", "tests"]

myst_heading_anchors = 3
default_role = "code"  # as in Markdown, which the docstrings follow
suppress_warnings = ["misc.highlighting_failure"]  # Pygments does not know RGBDS
autodoc_inherit_docstrings = False
autodoc_default_options = {"members": True, "undoc-members": True, "member-order": "bysource"}

html_theme = "furo"
html_title = project
html_show_copyright = html_copy_source = False
