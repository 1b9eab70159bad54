"""What runs on a worker. Each task returns its troubles as values, so that Dask retries none of them."""

import contextlib
import shutil
import signal
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from distributed import get_worker

from .errors import ClusterError
from .job import Input, Job, digest, find_tools

INTERRUPTED = 130
# Signals that a program brings on itself. Any other is someone's wish to end it.
CRASHES = (signal.SIGABRT, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGSEGV)
# How soon a shard ends once nobody waits for it.
PATIENCE_SECONDS = 0.2


@dataclass(frozen=True)
class Played:
    results: bytes
    warnings: list[str]


@dataclass(frozen=True)
class Lacking:
    """The worker is fit for the job once it has been sent these files."""

    inputs: list[Input]


@dataclass(frozen=True)
class Refused:
    cause: str


@dataclass(frozen=True)
class Failed:
    cause: str


@dataclass(frozen=True)
class Lost:
    cause: str


def check(job: Job) -> Lacking | Refused:
    try:
        for needed in job.inputs:
            if not needed.is_sent:
                _verify(needed, _locate(needed, job))
    except (ClusterError, OSError) as error:
        return Refused(str(error))
    return Lacking([each for each in job.inputs if each.is_sent and each.digest and not _stored(each).exists()])


def store(sent: Input, contents: bytes) -> None:
    path = _stored(sent)
    path.parent.mkdir(exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
        draft.write(contents)
    Path(draft.name).replace(path)


def play(job: Job, shard: str) -> Played | Lacking | Refused | Failed | Lost:
    """Checks the worker for every shard, since a program or a file may be replaced while a job runs."""
    fitness = check(job)
    if isinstance(fitness, Refused) or fitness.inputs:
        return fitness
    try:
        command = [str(_tools(job)), *job.arguments, f"--shard={shard}"]
        if job.local_tools:
            return _run(command, None)
        with tempfile.TemporaryDirectory(dir=get_worker().local_directory) as root:
            return _run(command, _lay_out(job, Path(root)))
    except (ClusterError, OSError) as error:
        return Failed(str(error))


def _tools(job: Job) -> Path:
    return Path(job.local_tools) if job.local_tools else find_tools()


def _locate(needed: Input, job: Job) -> Path:
    """Where the tools will find an input."""
    path = Path(needed.path)
    if needed.kind == "tools":
        return _tools(job)
    if needed.kind == "engine" and (beside := _tools(job).with_name(path.name)).is_file():
        return beside
    if needed.kind in ("engine", "program"):
        if (found := shutil.which(path.name)) is None:
            raise ClusterError(f"it has no program {path.name}")
        return Path(found)
    return path


def _verify(needed: Input, path: Path) -> None:
    if not (path.is_dir() if needed.kind == "folder" else path.is_file()):
        raise ClusterError(f"it lacks {needed.name}; only what has a relative path is sent to workers")
    if needed.digest and (found := digest(path)) != needed.digest:
        raise ClusterError(f"{needed.name} differs: {path} has SHA-256 {found[:12]}, not {needed.digest[:12]}")


def _stored(sent: Input) -> Path:
    return Path(get_worker().local_directory, "plyforge", sent.digest)


def _lay_out(job: Job, root: Path) -> Path:
    """Makes a folder from which the job's relative paths lead to its files, so that the command needs no change."""
    sent = [each for each in job.inputs if each.is_sent]
    # It lies so deep that no path climbs out of the root.
    depth = max((Path(each.path).parts.count("..") for each in sent), default=0)
    folder = root.joinpath(*["inner"] * depth)
    folder.mkdir(parents=True, exist_ok=True)
    for each in sent:
        path = folder / each.path
        (path if each.kind == "folder" else path.parent).mkdir(parents=True, exist_ok=True)
        if each.kind == "file":
            shutil.copyfile(_stored(each), path)
            path.chmod(0o700 if each.is_executable else 0o600)
    return folder


def _run(command: list[str], folder: Path | None) -> Played | Failed | Lost:
    worker, pipe = get_worker(), subprocess.PIPE
    task = worker.state.tasks.get(worker.get_current_task())
    # In a process group of its own, it does not get the Ctrl-C that is meant for the driver.
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, process_group=0
    ) as process:
        while task is not None and task.state == "executing" and not worker.status.name.startswith("clos"):
            with contextlib.suppress(subprocess.TimeoutExpired):
                results, errors = process.communicate(timeout=PATIENCE_SECONDS)
                return _judge(process.returncode, results, errors.decode(errors="replace").splitlines())
        process.kill()
    return Lost("it was called off")


def _judge(status: int, results: bytes, errors: list[str]) -> Played | Failed | Lost:
    if status == 0:
        return Played(results, errors)
    ending = f"it ended with status {status}" if status > 0 else f"it ended by signal {-status}"
    if status == INTERRUPTED or (status < 0 and -status not in CRASHES):
        return Lost(ending)
    last_words = " ".join(line.removeprefix("error: ") for line in errors[-5:] if line)
    return Failed(f"{last_words} ({ending})" if last_words else ending)
