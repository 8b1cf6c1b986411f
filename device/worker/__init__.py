"""The process that reads pixels, and the thread of the server that feeds it."""

from .supervisor import Worker

__all__ = ["Worker"]
