"""A disk that keeps only what POSIX promises: a file's bytes once it is synced, a name once its folder is."""

import os
import stat
from contextlib import ExitStack, contextmanager
from unittest import mock

STEPS = ("mkdir", "rename", "replace", "fsync")


@contextmanager
def before_each_step(call):
    def preceded(step):
        def run(*arguments, **more):
            call()
            return step(*arguments, **more)

        return run

    with ExitStack() as patches:
        for name in STEPS:
            patches.enter_context(mock.patch.object(os, name, preceded(getattr(os, name))))
        yield


class Disk:
    """Files and folders go by their inodes, and are held open so that no number is used twice."""

    def __init__(self, root):
        self._held = {}
        self._synced = {}
        self._root = self._hold(root)
        for inode in map(self._hold, (root, *root.rglob("*"))):
            self._synced[inode] = self._present(inode)

    @contextmanager
    def watching(self):
        def fsync(descriptor):
            inode = self._hold(f"/proc/self/fd/{descriptor}")
            self._synced[inode] = self._present(inode)

        try:
            with mock.patch.object(os, "fsync", fsync):
                yield
        finally:
            for descriptor in self._held.values():
                os.close(descriptor)

    def after_power_cut(self, chance, luck):
        """A tree of names and bytes. Each change that was not synced has reached the disk with a chance of `luck`."""

        def left_of(inode):
            present = self._present(inode)
            synced = self._synced.get(inode, type(present)())
            if isinstance(present, bytes):
                return present if chance.random() < luck else torn(synced, present)
            names = {name: (present if chance.random() < luck else synced).get(name) for name in synced | present}
            return {name: left_of(child) for name, child in names.items() if child}

        def torn(synced, present):
            if not luck or not present.startswith(synced):
                return synced
            return present[: chance.randint(len(synced), len(present))].ljust(len(present), b"\0")

        return left_of(self._root)

    def _hold(self, path, folder=None):
        if (inode := os.stat(path, dir_fd=folder).st_ino) not in self._held:
            self._held[inode] = os.open(path, os.O_RDONLY, dir_fd=folder)
        return inode

    def _present(self, inode):
        status = os.fstat(descriptor := self._held[inode])
        if stat.S_ISDIR(status.st_mode):
            return {name: self._hold(name, descriptor) for name in sorted(os.listdir(descriptor))}  # noqa: PTH208
        return os.pread(descriptor, status.st_size, 0)


def lay_out(tree, path):
    if isinstance(tree, bytes):
        path.write_bytes(tree)
    else:
        path.mkdir()
        for name, branch in tree.items():
            lay_out(branch, path / name)
    return path
