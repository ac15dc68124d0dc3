"""Building a product beside SPIN, and the size and loading time of .ltz."""
import itertools
import json
import re
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

from graphs import TANGLE, graph
from measuring import DATA, WORK, check, output_of, row, side_by_side

TANGLE_STATES = 3549666
KNOWN_STATES = {"rers/2017-102": 238504, "products/tangle10": TANGLE_STATES, "frontier/rers2020-103": 64657620,
                "ladder/p08": 77512}
TABLE = Path(__file__).resolve().parents[2] / "examples/philosophers/table.lua"
COUNT_LIMIT = 20  # seconds


def promela(folder):
    """One process with one d_step for each joint move. A label fires when all components that have it take it."""
    moves = defaultdict(lambda: defaultdict(list))
    components = sorted(path.stem for path in folder.glob("c*.aut"))
    for name in components:
        for source, label, target in re.findall(r'\((\d+), ?"(.*)", ?(\d+)\)', (folder / f"{name}.aut").read_text()):
            moves[label][name].append((f"{name}=={source}", f"{name}={target}"))

    joint = (zip(*choice) for parts in moves.values() for choice in itertools.product(*parts.values()))
    steps = "".join(f":: d_step {{ {' && '.join(guards)} -> {'; '.join(updates)} }}\n" for guards, updates in joint)
    return f"byte {', '.join(components)};\nactive proctype system() {{ end: do\n{steps}od }}\n"


def product():
    """writing the product of tangle10 to .ltz, beside SPIN visiting its states"""
    commands = {"Hone": ["lts-compose", "--stats", TANGLE, "-o", "tangle10.ltz"]}
    commands["Hone -j 1"] = [*commands["Hone"], "-j1"]
    if shutil.which("spin"):
        (WORK / "tangle10.pml").write_text(promela(TANGLE.parent))
        subprocess.run("spin -o2 -a tangle10.pml && cc -w -O2 -DSAFETY -DNOREDUCE -o pan pan.c", shell=True, cwd=WORK,
                       check=True, stdout=subprocess.DEVNULL)
        commands["SPIN"] = [WORK / "pan", "-m4000000", "-w24"]

    for name, run in side_by_side(commands).items():
        check(run and f"{TANGLE_STATES} states" in run.output, f"{name} on tangle10")
        row((11, 9, 8), name, f"{run.seconds:.2f} s", f"{run.megabytes:.0f} MB")


def counts():
    """lts-info --count: the exact number of states"""
    names = dict.fromkeys([*KNOWN_STATES, *sorted(f"ladder/{path.name}" for path in (DATA / "ladder").iterdir())])
    models = {name: [DATA / name / "network.exp"] for name in names} | {"1000 philosophers": [TABLE, "n=1000"]}
    widths = (23, 22, 9, 8)
    row(widths, "network", "states", "seconds", "MB")
    for name, model in models.items():
        run = side_by_side({name: ["lts-info", "--count", "--json", *model]}, limit=COUNT_LIMIT)[name]
        if not run:
            row(widths, name, "", f"over {COUNT_LIMIT}")
            continue
        states = json.loads(run.output)["states"]
        check(states == KNOWN_STATES.get(name, states), f"the count of {name}")
        row(widths, name, states if states < 10**20 else f"{len(str(states))} digits", f"{run.seconds:.2f}",
            f"{run.megabytes:.0f}")


def files():
    """.ltz beside .aut: bytes, and seconds to load"""
    widths = (10, 10, 10, 11, 10)
    row(widths, "graph", ".ltz", "xz -6", "load .ltz", "load .aut")
    for name in ("1394big", "onebit4"):
        (WORK / f"{name}.ltz").unlink(missing_ok=True)
        packed = output_of(f"{name}.ltz", "lts-convert", graph(name))
        results = side_by_side({path: ["lts-info", path] for path in (packed, graph(name))}, runs=9)
        check(len({tuple(re.findall(r"\d{4,}\b", run.output)) for run in results.values()}) == 1, name)
        row(widths, name, packed.stat().st_size, (DATA / "graphs" / f"{name}.aut.xz").stat().st_size,
            *(f"{run.seconds:.3f}" for run in results.values()))
