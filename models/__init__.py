"""The kinds that come with tallycam, one folder each, and the loader of any such folder."""

from .kinds import BUILT_IN_KINDS, load_kind

__all__ = ["BUILT_IN_KINDS", "load_kind"]
