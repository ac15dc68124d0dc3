"""Running commands side by side, and printing tables."""
import math
import os
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
DATA = ROOT.parent / "shared" / "data"
WORK = ROOT / "build" / "bench"
RUNS = int(os.environ.get("BENCH_RUNS", "3"))
WORK.mkdir(parents=True, exist_ok=True)

# MERC recurses as deep as a chain of internal steps is long.
resource.setrlimit(resource.RLIMIT_STACK, (resource.getrlimit(resource.RLIMIT_STACK)[1],) * 2)


@dataclass
class Run:
    seconds: float
    megabytes: float
    output: str
    status: int
    processor: float


def processor_seconds():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(command, limit, exits=(0, 1, 3), folder=WORK):
    """Returns None if the command crashes or is not done in `limit` seconds. Verdicts exit with 0, 1 or 3."""
    peak = WORK / "peak"
    used = processor_seconds()
    start = time.perf_counter()
    with subprocess.Popen(["time", "-qf%M", "-o", peak, *command], stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                          text=True, cwd=folder, start_new_session=True) as process:
        watchdog = threading.Timer(limit, os.killpg, (process.pid, signal.SIGKILL))
        watchdog.start()
        output = process.communicate()[0]
        seconds = time.perf_counter() - start
        watchdog.cancel()
    if process.returncode not in exits:
        return None
    return Run(seconds, int(peak.read_text()) / 1024, output, process.returncode, processor_seconds() - used)


def side_by_side(commands, limit=300, runs=RUNS, rivals=()):
    """Runs the commands in turn, again and again. Gives by name the run of median time, or None if one failed.

    A slow run that takes half as long again as the best of those in `rivals` cannot become their best, and is not repeated.
    """
    results = {name: [] for name, command in commands.items() if shutil.which(command[0])}
    for _ in range(runs):
        for name, so_far in results.items():
            best = min((found[0].seconds for rival, found in results.items() if rival in rivals and found and found[0]),
                       default=limit)
            if None not in so_far and not (name in rivals and so_far and so_far[0].seconds > max(1, 1.5 * best)):
                so_far.append(run_once(commands[name], limit))
    return {name: None if None in found else sorted(found, key=lambda run: run.seconds)[len(found) // 2]
            for name, found in results.items()}


def made(name, make):
    """The file of that name among the inputs, which `make` writes if it is not there yet."""
    path = WORK / name
    if not path.exists():
        draft = WORK / ("draft-" + name)
        make(draft)
        draft.rename(path)
    return path


def output_of(name, *command):
    def make(path):
        with open(path, "wb") as file:
            subprocess.run(command, stdout=file, check=True)
    return made(name, make)


def check(condition, what):
    if not condition:
        sys.exit(f"WRONG RESULT: {what}")


def row(widths, *cells):
    print("".join(f"{cell:<{width}}" for width, cell in zip(widths, cells)).rstrip(), flush=True)


def geometric_mean(ratios):
    return math.exp(statistics.fmean(map(math.log, ratios)))
