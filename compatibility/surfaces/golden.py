"""The golden files' checksums, since one that was edited would no longer show that old files open."""

import hashlib

from . import ROOT, Listing


def listings():
    folder = ROOT / "compatibility/golden"
    files = folder.glob("*/*")
    lines = {f"{path.relative_to(folder).as_posix()} {hashlib.sha256(path.read_bytes()).hexdigest()}" for path in files}
    yield Listing("golden", lines)
