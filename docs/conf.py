"""Settings of the manual's site. From the top folder, build it with ``python -m sphinx -W -c docs . site``."""

project = "exact"
root_doc = "README"
include_patterns = ["README.md", "CHANGELOG.md", "docs/**"]
exclude_patterns = [".*", "site", "tests", "exact", "benchmarks"]

extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.autosummary", "docs.generate"]
myst_heading_anchors = 4
myst_enable_extensions = ["deflist", "html_image"]
smartquotes = False  # two dots and two hyphens are syntax here

default_role = "code"
add_module_names = False
autosummary_generate = False
autodoc_typehints = "description"  # in a signature, long unions hide the names of the parameters
autodoc_member_order = "bysource"
autodoc_default_options = {"members": True, "show-inheritance": True}
python_use_unqualified_type_names = True

html_theme = "furo"
html_title = "exact"
html_show_copyright = False
html_copy_source = False
