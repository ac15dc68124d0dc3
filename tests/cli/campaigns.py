"""Kills and interrupts lts-campaign, and damages its cache. Usage: campaigns.py CASE DATA, in a scratch folder."""
import contextlib
import csv
import fcntl
import json
import os
import pty
import random
import re
import shutil
import signal
import struct
import subprocess
import sys
import termios
import time
from pathlib import Path
from xml.etree import ElementTree

SEED = int(os.environ.get("SEED", 1))
KILLS = 20
PATIENCE = 120  # seconds, for a whole case
REPORTS = ["report." + extension for extension in ("txt", "csv", "json", "xml", "html")]
chance = random.Random(SEED)


def read_rows(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def verdicts(path):
    return sorted((row["job"], row["property"], row["logic"], row["verdict"]) for row in read_rows(path))


def cached_count():
    return sum(row["cached"] == "yes" for row in read_rows("out/report.csv"))


def files(folder):
    return sorted(Path(parent, name) for parent, _, names in os.walk(folder) for name in names)


@contextlib.contextmanager
def started(*arguments, stdout=subprocess.DEVNULL, stderr=None):
    os.makedirs("out", exist_ok=True)
    command = ["lts-campaign", *arguments, *(f"--report=out/{name}" for name in REPORTS)]
    process = subprocess.Popen(command, stdout=stdout, stderr=stderr,
                               preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    try:
        yield process
    finally:
        process.kill()
        process.wait()


def run(*arguments):
    with started(*arguments) as process:
        assert process.wait() == 1, process.returncode
    return verdicts("out/report.csv")


def reference(problems):
    """The verdicts without a cache, which must be those of the expected.csv of each problem."""
    found = run(*problems)
    for problem in problems:
        known = [row for row in read_rows(problem / "expected.csv") if row["logic"] != "ltl-maximal"]
        several = len({row["logic"] for row in known}) > 1
        assert [(row[1], row[3]) for row in found if row[0] == problem.name] == sorted(
            (f"{row['logic']}-properties." * several + row["property"], row["verdict"]) for row in known), problem
    shutil.rmtree("out")
    return found


def kill_when(process, condition):
    """It runs in short slices, so it does not get far past the moment however long the condition takes."""
    while True:
        time.sleep(chance.uniform(0, 0.002))
        process.send_signal(signal.SIGSTOP)
        if process.poll() is not None or condition():
            break
        process.send_signal(signal.SIGCONT)
    process.kill()
    return process.wait() == -signal.SIGKILL


def kills(data):
    problems = sorted(data.glob("ladder/p[0-3]*")) + sorted(data.glob("rers/*-10?"))
    wanted = reference(problems)
    assert run("--cache=whole", *problems) == wanted
    shutil.rmtree("out")

    # The moments are measured in files of the cache, so they fall inside the campaign on a machine of any speed.
    for moment in sorted(chance.sample(range(1, len(files("whole")) * 2 // 3), KILLS)):
        with started("--cache=killed", *problems) as process:
            assert kill_when(process, lambda: len(files("killed")) >= moment), f"it ended before moment {moment}"
        assert not any(Path("out", name).exists() for name in REPORTS), "a run that did not end left a report"

    assert run("--cache=killed", *problems) == wanted
    assert 0 < cached_count() < len(wanted), "the kills must leave some work done, and some to do"
    assert run("--cache=killed", *problems) == wanted
    assert cached_count() == len(wanted)


def damage(data):
    problems = [data / "ladder/p08", data / "rers/2016-103", data / "rers/2019-101"]
    wanted = reference(problems)

    def flipped(old, _):
        at = chance.randrange(len(old))
        return old[:at] + bytes([old[at] ^ 1 << chance.randrange(8)]) + old[at + 1:]

    harms = {
        "emptied": lambda old, _: b"",
        "truncated": lambda old, _: old[:chance.randrange(len(old))],
        "zeroed": lambda old, _: bytes(len(old)),
        "overwritten": lambda old, _: chance.randbytes(len(old)),
        "a bit flipped": flipped,
        "swapped": lambda _, other: other,
    }
    for name, harm in harms.items():
        shutil.rmtree("damaged", ignore_errors=True)
        assert run("--cache=damaged", *problems) == wanted
        paths = [path for path in files("damaged") if path.stat().st_size > 0]
        contents = [path.read_bytes() for path in paths]
        for index, path in enumerate(paths):
            path.write_bytes(harm(contents[index], contents[index - 1]))

        assert run("--cache=damaged", *problems) == wanted, name
        assert cached_count() < len(wanted), f"{name}: the damage went unnoticed"
        assert run("--cache=damaged", *problems) == wanted, name
        assert cached_count() == len(wanted), f"{name}: the cache did not heal"


def reports(data):
    arguments = ["--cache=warm", data / "rers", data / "ladder/p08"]
    wanted = run(*arguments)
    summary = re.search(r"\d+ true, \d+ false", Path("out/report.txt").read_text().splitlines()[-1])[0]
    is_whole = {
        "report.txt": lambda path: summary in path.read_text().splitlines()[-1],
        "report.csv": lambda path: verdicts(path) == wanted,
        "report.json": lambda path: json.loads(path.read_text()),
        "report.xml": lambda path: len(ElementTree.parse(path).findall(".//testcase")) == len(wanted),
        "report.html": lambda path: path.read_text().rstrip().endswith("</html>"),
    }

    cut_short = 0
    for attempt in range(200):
        shutil.rmtree("out")
        os.mkdir("out")
        target = Path("out", REPORTS[attempt % len(REPORTS)])
        with started(*arguments) as process:
            while process.poll() is None and not target.exists():
                pass
        present = [name for name in REPORTS if Path("out", name).exists()]
        for name in present:
            assert is_whole[name](Path("out", name)), name
        cut_short += len(present) < len(REPORTS)
        if cut_short == KILLS:
            return
    assert cut_short > 0, "no kill fell among the reports"


def hard_campaign(data):
    """Forty properties that are easy, and a flat product of 4^30 states that no run finishes."""
    Path("hard.lua").write_text("""
        return svl.par(svl.instances(30, function(i)
          local step = svl.action("step" .. i, svl.range(1, 4))
          return svl.machine("ring" .. i, function() step(1); step(2); step(3); step(4) end)
        end))""")
    Path("campaign.lua").write_text(
        'return { { name = "hard", model = "hard.lua", strategy = "flat", formulas = { endless = "AG <true>true" } } }')
    return ["--max-memory=8G", "campaign.lua", data / "ladder/p08"]


def screen(stream):
    """The lines that a terminal shows after this. It knows the return, the new line, erasing and colours."""
    lines, column = [""], 0
    for piece in re.findall(r"\x1b\[[0-9;?]*[A-Za-z]|.", stream, re.DOTALL):
        if piece == "\r":
            column = 0
        elif piece == "\n":
            lines.append("")
        elif piece == "\x1b[K":
            lines[-1] = lines[-1][:column]
        elif len(piece) > 1:
            assert piece.endswith("m"), f"unknown escape {piece!r}"
        else:
            lines[-1] = lines[-1][:column].ljust(column) + piece + lines[-1][column + 1:]
            column += 1
    return lines


def results_in(lines):
    return sum(bool(re.match(r"\S+ +\S+ +(true|false) ", line)) for line in lines)


def until_ctrl_c(arguments, columns, is_time):
    """Runs on a terminal, and interrupts when `is_time` likes the screen. Gives all that was written."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    stream = b""
    with started(*arguments, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        while not is_time(screen(stream.decode(errors="ignore"))):
            stream += os.read(ours, 1 << 16)
        process.send_signal(signal.SIGINT)
        with contextlib.suppress(OSError):  # which is how a terminal ends
            while more := os.read(ours, 1 << 16):
                stream += more
        assert process.wait() in (-signal.SIGINT, 128 + signal.SIGINT), process.returncode
    os.close(ours)
    return stream.decode()


def only_hard_is_left(lines):
    return results_in(lines) == 40 and lines[-1].startswith("lts-campaign: ")


def interrupt(data):
    wanted = reference([data / "ladder/p08"])
    for cached in (0, len(wanted)):
        lines = screen(until_ctrl_c(["--cache=interrupted", *hard_campaign(data)], 200, only_hard_is_left))
        assert any(re.search(r"\d+ true, \d+ false.*interrupted", line) for line in lines[-4:]), lines[-4:]
        assert verdicts("out/report.csv") == sorted(wanted + [("hard", "endless", "ctl", "unknown")])
        assert cached_count() == cached


def terminal(data):
    def shows_progress(lines):
        return only_hard_is_left(lines) and re.search(r"20 true, 20 false, 1 open; hard .*states: \d+", lines[-1])

    for columns, is_time in ((200, shows_progress), (40, only_hard_is_left)):
        stream = until_ctrl_c(hard_campaign(data), columns, is_time)
        shown = re.findall(r"(lts-campaign: [^\r\n\x1b]*)\x1b\[K\r", stream)
        assert shown and max(map(len, shown)) < columns, "a progress line that wraps cannot be erased"
        # Without the progress lines, the screen would be the same.
        without = re.sub(r"lts-campaign: [^\r\n\x1b]*\x1b\[K\r", "", stream)
        assert screen(stream) == screen(without)


def rows(path):
    for row in verdicts(path):
        print(row)


def give_up(*_):
    raise TimeoutError(f"no end after {PATIENCE} s")


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE)
    try:
        case = {case.__name__: case for case in (kills, damage, reports, interrupt, terminal, rows)}[sys.argv[1]]
        case(Path(sys.argv[2]))
    except Exception:
        print(f"seed {SEED}", file=sys.stderr)
        raise
