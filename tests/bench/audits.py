"""Audits of networks that are too large to enumerate."""
import csv

from measuring import DATA, check, row, side_by_side

METHODS = ("default", "compositional", "symbolic")
LIMIT = 20


def audits():
    """the full audit of each ladder problem, with traces: seconds / MB. That of p70 is to take at most 10 s"""
    widths = (10, 10, *[16] * len(METHODS))
    row(widths, "problem", "findings", *METHODS)
    for folder in sorted((DATA / "ladder").glob("p*")):
        audit = ["lts-audit", folder / "network.exp", "--format=csv", "--report=audit.txt"]
        runs = side_by_side({method: [*audit, f"--method={method}"] for method in METHODS}, LIMIT)
        check(runs["default"], f"{folder.name}: the audit fails")
        kinds = [line["kind"] for line in csv.DictReader(runs["default"].output.splitlines())]
        check("unknown" not in kinds, f"{folder.name}: a question is open")

        finished = {method: run for method, run in runs.items() if run and "\nunknown," not in run.output}
        check(all(run.output == runs["default"].output for run in finished.values()), f"{folder.name}: methods differ")
        row(widths, folder.name, len(kinds),
            *(f"{run.seconds:.2f} / {run.megabytes:.0f}" if run else "-" for run in map(finished.get, METHODS)))
