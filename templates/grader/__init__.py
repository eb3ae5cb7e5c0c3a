"""The grader that a bundle ships, as modules.

templates.Assemble joins the ones that a generated file needs into that file.
So a top-level name is unique across the package, and a module takes names
from another only as `from .module import name`.
"""
