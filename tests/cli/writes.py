"""Makes each system call by which a command changes the folder `out` fail in turn, or brings a signal just then.

Usage: writes.py COMMAND... The folder holds older versions of the files. Whatever happens, each file is afterwards
whole, old or new. Unless EVERY_CALL is in the environment, only the first and the last call of each kind are tried.
"""
import collections
import os
import pathlib
import re
import shutil
import signal
import subprocess
import sys

FAULTS = {"write": "ENOSPC", "close": "EIO", "openat": "EDQUOT", "linkat": "ENOSPC", "rename": "EIO", "renameat": "EIO",
          "renameat2": "EIO", "unlink": "EIO", "unlinkat": "EIO", "mkdir": "ENOSPC", "mkdirat": "ENOSPC"}
SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
EVERY_CALL = "EVERY_CALL" in os.environ
COMMAND = sys.argv[1:]


def files():
    """The contents by path, without the numbers of a report, among which are times."""
    return {str(path): re.sub(rb"[0-9.e-]+", b"", path.read_bytes()) if path.stem == "report" else path.read_bytes()
            for path in pathlib.Path("out").rglob("*") if path.is_file()}


def ending(report):
    """Its last line, if that closes XML, HTML or JSON, or else its last byte."""
    return report.splitlines()[-1] if report.endswith((b">\n", b"}\n")) else report[-1:]


def run(*options):
    shutil.rmtree("out")
    shutil.copytree("old", "out", symlinks=True)
    # LeakSanitizer cannot work under another tracer.
    return subprocess.run(["env", "--default-signal", "LSAN_OPTIONS=detect_leaks=0", "strace", "-o", "calls", *options,
                           *COMMAND], capture_output=True, text=True, errors="replace")


def calls():
    """Each call that is about the folder, as its name and its number among the calls of that name."""
    counts, found = collections.Counter(), collections.defaultdict(list)
    for line in pathlib.Path("calls").read_text().splitlines():
        name = line.partition("(")[0]
        counts[name] += 1
        if name in FAULTS and re.search(r'[/"]out[/">]', line):
            found[name].append(counts[name])
    return [(name, number) for name, numbers in found.items()
            for number in (numbers if EVERY_CALL else sorted({numbers[0], numbers[-1]}))]


def fault(result, sent):
    now = files()
    for path in now.keys() | old.keys():
        # A cache checks what it reads, evidence that is out of date is not kept, and a report tells of the trouble.
        if (re.match("out/cache/hone-(entries/|tally)", path) or (path.startswith("out/why/") and path not in now)
                or ("report" in path and result.returncode != good.returncode and path in now
                    and ending(now[path]) == ending(new[path]))):
            continue
        if now.get(path) not in (old.get(path), new.get(path)):
            return f"{path} is {'neither old nor new' if path in now else 'lost'}"
    if sent:
        return result.returncode != -sent and "the signal is lost"
    if result.returncode == 2:
        return "out" not in result.stderr and "no message names the file"
    if result.returncode != good.returncode:
        return "another exit status"
    return now != new and "--cache" not in COMMAND and "the failure is not noticed"


shutil.rmtree("old", ignore_errors=True)
shutil.copytree("out", "old", symlinks=True)
old = files()
good = run("-y", "-s", "0", "-e", "trace=" + ",".join("?" + name for name in FAULTS))
new = files()
assert good.returncode in (0, 1) and new != old, good

trials = []
for index, (name, number) in enumerate(calls()):
    trials.append((f"{name}:when={number}:error={FAULTS[name]}", None))
    if EVERY_CALL or name in ("write", "linkat"):
        sent = SIGNALS[index % len(SIGNALS)]
        trials.append((f"{name}:when={number}:signal={sent.name}", sent))

faults = 0
for injection, sent in trials:
    result = run("-e", "trace=" + injection.partition(":")[0], "-e", "inject=" + injection)
    if message := fault(result, sent):
        print(f"{injection}: {message}; exit {result.returncode}: {result.stderr}")
        faults += 1
print(f"{sum(not sent for _, sent in trials)} calls failed, and {sum(bool(sent) for _, sent in trials)} had a signal")
sys.exit(faults > 0 or not trials)
