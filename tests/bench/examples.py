"""The examples at large sizes."""
from measuring import ROOT, check, row, side_by_side

EXAMPLES = ROOT / "examples"
TABLE = ("lts-check", EXAMPLES / "philosophers/table.lua", "n=1000", "-f", "AG <true>true")

# Each has its command, what that must print, and the seconds that it should take at most.
JOBS = {
    "100 cyclers: in order, and the rest of verify.lua":
        (("svl-lua", EXAMPLES / "scheduler/verify.lua", "n=100"), "6 passed, 0 failed", 5),
    "1,000 philosophers: no deadlock": (TABLE, "1 true, 0 false", 5),
    "1,000 right-handed ones: the deadlock's trace": ((*TABLE, "lefty=false"), "deadlock: nothing can move", None),
    "1,000 philosophers: all of verify.lua":
        (("svl-lua", EXAMPLES / "philosophers/verify.lua", "n=1000"), "19 passed, 0 failed", None),
    "tickets, 2 customers and 2 agents": (("svl-lua", EXAMPLES / "tickets/verify.lua"), " 0 failed\n", 0.1),
    "tickets, 20 customers and 10 agents":
        (("svl-lua", EXAMPLES / "tickets/verify.lua", "customers=20", "agents=10"), " 0 failed\n", 10),
}


def examples():
    """the examples at large sizes, from their Lua source to the verdict"""
    widths = (52, 9, 8, 12)
    row(widths, "", "seconds", "MB", "target")
    for name, run in side_by_side({name: job[0] for name, job in JOBS.items()}).items():
        _, expected, target = JOBS[name]
        check(run and expected in run.output, name)
        verdict = f"{target} s, {'met' if run.seconds <= target else 'MISSED'}" if target else ""
        row(widths, name, f"{run.seconds:.2f}", f"{run.megabytes:.0f}", verdict)
