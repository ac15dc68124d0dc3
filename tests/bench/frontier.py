"""The problems on which composition alone explodes. Few have known answers, so the strategies check each other."""
import csv
import re
import shutil
import subprocess
from collections import Counter

from measuring import DATA, ROOT, WORK, check, row, run_once

PROBLEMS = [DATA / "frontier" / name for name in ("rers2020-103", "tree70", "rers2017-113", "tangle20", "tangle40")]
STRATEGIES = ("measured", "interfaces", "linear", "shared", "walk", "assume", "confluence", "on-the-fly", "bitstate",
              "symbolic")
ALONE_SECONDS = 0.5
SECOND_OPINION_SECONDS = (10, 100)
HOUR = 3600


def files(folder):
    return sorted(folder.glob("*-properties.txt"))


def decide(folder, *options):
    run = run_once(["lts-check", "--format=csv", folder / "network.exp", *options], HOUR)
    check(run, f"{folder.name} {options}")
    return run, list(csv.DictReader(run.output.splitlines()))


def known_verdicts(folder):
    if not (folder / "expected.csv").exists():
        return []
    with open(folder / "expected.csv") as file:
        return [line["verdict"] for line in csv.DictReader(file)]


def agree(folder, what, verdicts, others):
    check(all(other in (verdict, "unknown") for verdict, other in zip(verdicts, others)), f"{folder.name}: {what}")


def frontier():
    """the frontier's problems with default options: seconds, MB, and how many verdicts each strategy gave"""
    widths = (14, 11, 9, 7, 50)
    row(widths, "problem", "properties", "seconds", "MB", "decided by")
    for folder in PROBLEMS:
        run, lines = decide(folder, *files(folder))
        check(all(line["verdict"] != "unknown" for line in lines), f"{folder.name}: a property is unknown")
        agree(folder, "a known verdict", [line["verdict"] for line in lines], known_verdicts(folder))
        methods = Counter(line["method"] for line in lines).most_common()
        row(widths, folder.name, len(lines), f"{run.seconds:.2f}", f"{run.megabytes:.0f}",
            ", ".join(f"{method} {count}" for method, count in methods))


def replayed(folder):
    """The default's lines for each logic, once a script that shares nothing with Hone has replayed their runs."""
    saved, table = WORK / "evidence", WORK / "verdicts.csv"
    for file in files(folder):
        shutil.rmtree(saved, ignore_errors=True)
        run, lines = decide(folder, file, "--evidence", saved)
        table.write_text(run.output)
        subprocess.run(["python3", ROOT / "tests/cli/replay-lassos.py", folder, saved, table], check=True,
                       stdout=subprocess.DEVNULL)
        yield from lines


def second_opinion(folder, formula, verdict, asked):
    """Gives one more strategy that decides the formula, or None."""
    for seconds in SECOND_OPINION_SECONDS:
        for strategy in (name for name in reversed(STRATEGIES) if name not in asked | {"shared", "bitstate"}):
            _, (line,) = decide(folder, "-f", formula, "--traces=infinite", f"--strategy={strategy}",
                                f"--timeout={seconds}")
            agree(folder, f"{strategy} on {formula}", [verdict], [line["verdict"]])
            if line["verdict"] == verdict:
                return strategy
    return None


def strategies():
    """how many of the frontier's properties each strategy decides alone, in half a second each, and the checks on all"""
    widths = (14, *(len(name) + 2 for name in STRATEGIES), 10, 11, 11)
    row(widths, "problem", *STRATEGIES, "replayed", "confirmed", "unconfirmed")
    for folder in PROBLEMS:
        lines = list(replayed(folder))
        verdicts = [line["verdict"] for line in lines]
        deciders = [{line["method"]} for line in lines]
        counts = []
        for strategy in STRATEGIES:
            _, found = decide(folder, *files(folder), f"--strategy={strategy}", f"--timeout={ALONE_SECONDS}")
            agree(folder, strategy, verdicts, [line["verdict"] for line in found])
            counts.append(sum(line["verdict"] != "unknown" for line in found))
            for names, line in zip(deciders, found):
                names.update([strategy] * (line["verdict"] != "unknown"))

        formulas = [text for file in files(folder) for text in re.findall(r"^\(.*", file.read_text(), re.MULTILINE)]
        lacking = 0
        for line, formula, names in zip(lines, formulas, deciders):
            if names & {"measured", "interfaces", "shared"}:  # these three are one method
                names = names - {"interfaces", "shared"} | {"measured"}
            asked = names | ({"interfaces"} if "measured" in names else set())
            lacking += len(names) < 2 and not second_opinion(folder, formula, line["verdict"], asked)
        runs = sum(bool(re.match("lasso|path|partial", line["evidence"])) for line in lines)
        row(widths, folder.name, *counts, runs, len(lines) - lacking, lacking)
