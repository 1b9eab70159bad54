"""A job as the workers get it: a command, and the programs and files that it must find."""

import functools
import hashlib
import os
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from .errors import ClusterError

LARGEST_SENT_MEBIBYTES = 256

Kind = Literal["tools", "engine", "program", "file", "folder"]


@dataclass(frozen=True)
class Input:
    name: str
    kind: Kind
    path: str
    digest: str
    # What is not sent must be on the worker already.
    is_sent: bool
    is_executable: bool


@dataclass(frozen=True)
class Job:
    arguments: tuple[str, ...]
    inputs: tuple[Input, ...]
    # Local workers run the driver's own tools in the driver's own folder.
    local_tools: str | None


def describe_input(name: str, kind: Kind, path: str, *, is_local: bool) -> Input:
    file = Path(path)
    is_sent = not is_local and kind in ("file", "folder") and not file.is_absolute()
    if kind == "folder":
        return Input(name, kind, path, "", is_sent, is_executable=False)
    if is_sent and file.stat().st_size > LARGEST_SENT_MEBIBYTES << 20:
        raise ClusterError(
            f"{path} is over {LARGEST_SENT_MEBIBYTES} MiB, too large to send; "
            "copy it to the same place on every worker, and give its absolute path"
        )
    return Input(name, kind, path, digest(file), is_sent, os.access(file, os.X_OK))


def find_tools() -> Path:
    name = os.environ.get("PLYFORGE_TOOLS") or "plyforge-tools"
    if (found := shutil.which(name)) is None:
        raise ClusterError(f"there is no program {name}; put plyforge-tools on PATH, or name it in PLYFORGE_TOOLS")
    return Path(found).resolve()


def digest(path: Path) -> str:
    status = path.stat()
    return _digest_of_version(path, (status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))


@functools.lru_cache(maxsize=256)
def _digest_of_version(path: Path, _version: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
