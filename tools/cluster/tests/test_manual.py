"""The manual's recipes for GNU parallel and Slurm, run as they are written but for the job."""

import re
import shlex

import pytest
from conftest import ROOT, TOOLS

LOOP, ARRAY = re.findall(r"```bash\n(.*?)```", (ROOT / "docs/cluster.md").read_text(), re.DOTALL)
WEAK, STRONG = "--engine 'name=A nodes=1 option.Level=random'", "--engine 'name=B nodes=100'"
MATCH = "match --game yinsh:rows=1 --each option.Hash=1"
FAILING, PASSING = (f"{MATCH} {pair} --sprt -100,100 --games 60" for pair in (f"{WEAK} {STRONG}", f"{STRONG} {WEAK}"))


def run(site, job, recipe):
    script = f"job=({shlex.quote(str(TOOLS))} {job} --out run --resume)\n{recipe}"
    return site.start(["bash", "-c", script], "", PARALLEL_HOME=str(site.root), PARALLEL="--jobs 2")


def loop(site, job):
    first, rest = LOOP.split("\n", 1)
    assert first.startswith("job=(")
    return run(site, job, rest)


@pytest.mark.parametrize(
    ("job", "status"),
    [
        (FAILING, 3),
        (PASSING, 0),
        ("selfplay --game yinsh:rows=1 --player nodes=1 --games 2", 0),
        ("tune spsa --game baghchal --player nodes=10 --games 2 --iterations 2", 0),
        ("selfplay --game chess", 1),
    ],
)
def test_the_loop_ends_with_the_status_of_the_job_also_when_it_is_over_already(site, job, status):
    for _ in range(2):
        loop(site, job).ends_with(status)
    if "selfplay" in job and status == 0:
        site.alone(f"{job} --out alone").ends_with(0)
        assert (site.folder / "run").read_bytes() == (site.folder / "alone").read_bytes()


def test_the_loop_stops_at_a_shard_that_fails(site):
    faulty = f"--engine 'cmd=sh arg={ROOT}/tests/data/engines/faulty.sh arg=late-error'"
    ended = loop(site, f"match --game yinsh {faulty} --engine option.Hash=1 --nodes 1 --games 2").ends_with(5)
    assert "the EvalFile is for another game" in ended.errors


@pytest.mark.parametrize(("tasks", "status"), [("$(seq $(wc -l <shards))", 3), ("", 5)])
def test_the_array_ends_with_the_status_of_the_job(site, tasks, status):
    before, task, after = ARRAY.splitlines()
    # A task that is killed at once leaves an empty file.
    recipe = f"{before}\n: >1.shard\nfor SLURM_ARRAY_TASK_ID in {tasks}; do\n{task}\ndone\n{after}"
    run(site, FAILING, recipe).ends_with(status)
