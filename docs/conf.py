"""Sphinx settings. `docs/build.py` gathers the pages that they apply to."""

project = html_title = "regression-workbook"
# The last copies MathJax into the site, so that formulas need no outside request.
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx-mathjax-offline"]
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 3
# A lesson opens with a recall exercise, whose heading skips a level.
suppress_warnings = ["myst.header"]
add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
default_role = "code"
napoleon_use_ivar = True

# The saved outputs are shown as they are: the tests have already checked them.
nb_execution_mode = "off"

html_theme = "sphinx_book_theme"
html_static_path = ["static"]
html_css_files = ["workbook.css"]
html_js_files = ["overflow.js", "phone.js"]
html_show_copyright = html_copy_source = False
html_theme_options = {
    "use_download_button": False,
    "navbar_persistent": [],
    "footer_content_items": [],
}
