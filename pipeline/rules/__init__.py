"""From millimetres to the trades' figures. What is imported here loads no numpy."""

from .terms import Marks, Terms

__all__ = ["Marks", "Terms"]
