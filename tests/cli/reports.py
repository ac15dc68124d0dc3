"""Reads the reports with Python's parsers. Each function is a case of reports.sh, which names it."""
import csv
import json
import signal
import subprocess
import sys
import time
import xml.etree.ElementTree as xml
from pathlib import Path

# Names, and what the reports show of those that they cannot hold.
NAMES = {name.encode(): name for name in (
    "<script>alert(1)</script>", 'say "hi", it\'s', "two\nlines", "x\n9 true, 0 false", "a\rb", "]]>", "=1+1", "@sum",
    "a&amp;b", "back\\slash", "é→")}
NAMES.update({b"\x1b[2J": r"\x1B[2J", b"\xff\xc3": r"\xFF\xC3", b"\xed\xa0\x80": r"\xED\xA0\x80",
              "a\u2028b".encode(): r"a\xE2\x80\xA8b", "\uffff".encode(): r"\xEF\xBF\xBF"})
EXTENSIONS = ("txt", "csv", "json", "xml")


def reports(stem):
    return [f"--report={stem}.{extension}" for extension in EXTENSIONS]


def run(status, *command):
    done = subprocess.run(command, capture_output=True)
    assert done.returncode == status, done
    return done.stdout.decode()


def read(stem):
    with open(f"{stem}.csv", newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file, strict=True))
    assert all(None not in line and None not in line.values() for line in rows), rows
    text = Path(f"{stem}.txt").read_bytes().decode()
    return text, rows, json.loads(Path(f"{stem}.json").read_bytes()), xml.parse(f"{stem}.xml").getroot()


def in_lua(name):
    return '"' + "".join(f"\\{byte:03}" for byte in name) + '"'


def check_names(stem):
    text, rows, whole, suites = read(stem)
    wanted = [(name, name) for name in NAMES.values()]
    guarded = [("'" + name,) * 2 if name[0] in "=@" else (name, name) for name in NAMES.values()]
    assert [(line["job"], line["property"]) for line in rows] == guarded, rows
    assert [(job["name"], job["properties"][0]["name"]) for job in whole["jobs"]] == wanted, whole
    assert [(case.get("classname"), case.get("name")) for case in suites.iter("testcase")] == wanted
    assert all("<script>]]>" in job["properties"][0]["trace"] for job in whole["jobs"])
    assert [("<script>]]>" in failure.text) for failure in suites.iter("failure")] == [True] * len(NAMES)
    check_lines(text)


def check_lines(text):
    lines = [line for line in text.splitlines() if not line.startswith("  ")]
    assert len(lines) == len(NAMES) + 1 and lines[-1] == f"0 true, {len(NAMES)} false", lines
    assert "\x1b" not in text


def names():
    Path("odd.aut").write_bytes(b'des (0, 2, 3)\n(0, "=<script>]]>,\x1b\'", 1)\n(1, "bad", 2)\n')
    jobs = (f'{{ name = {in_lua(name)}, model = "odd.aut", formulas = {{ [{in_lua(name)}] = "G !bad" }} }},'
            for name in NAMES)
    Path("odd.lua").write_text("return {" + "\n".join(jobs) + "}")
    check_lines(run(1, "lts-campaign", "odd.lua", "--explain", "--show=all", "--evidence=why", *reports("odd")))
    check_names("odd")
    assert len(list(Path("why").glob("*/*.aut"))) == len(NAMES)

    for shard in (1, 2):
        run(1, "lts-campaign", "odd.lua", f"--shard={shard}/2", f"--report=odd{shard}.json")
    check_lines(run(1, "lts-campaign", "--merge", "odd2.json", "odd1.json", *reports("merged")))
    check_names("merged")


def errors():
    run(2, "lts-campaign", "mixed.lua", *reports("mixed"))
    text, rows, whole, suites = read("mixed")
    assert [(line["job"], line["property"], line["verdict"]) for line in rows] == [
        ("good", "a", "true"), ("good", "b", "false"), ("absent", "", "error"), ("wrong", "a", "error"),
        ("wrong", "b", "true")], rows
    assert text.endswith("2 true, 1 false, 2 errors\n"), text
    assert "absent.aut" in whole["jobs"][1]["error"] and whole["jobs"][2]["properties"][0]["failed"]
    assert [case[0].tag for case in suites.iter("testcase")] == ["system-out", "failure", "error", "error", "system-out"]
    assert [suites.get(key) for key in ("tests", "failures", "errors")] == ["5", "1", "2"]


def interrupted(name):
    """The second model never ends, and the third job waits behind it."""
    Path("endless.lua").write_text("while true do end")
    Path("slow.lua").write_text("""return {
        { name = "quick", model = "buffer.aut", formulas = { "G(put -> F get)" } },
        { name = "endless", model = "endless.lua", formulas = { "true" } },
        { name = "waiting", model = "buffer.aut", formulas = { "true" } } }""")
    number = getattr(signal, name)
    command = ["lts-campaign", "slow.lua", "-j1", "--timeout=20", "--shard=1/1", *reports(name)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True,
                          preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as process:
        assert process.stdout.readline().startswith("quick")
        time.sleep(0.05)
        process.send_signal(number)
        process.send_signal(number)
        assert "2 jobs not loaded" in process.stdout.read()
    assert process.returncode == -number

    text, rows, whole, suites = read(name)
    assert [line["verdict"] for line in rows] == ["true", "unknown", "unknown"] and rows[1]["note"] == "interrupted"
    assert "interrupted" in text and whole["interrupted"] and suites.get("errors") == "2"
    assert f"shard 1/1 in {name}.json was interrupted" in run(2, "lts-campaign", "--merge", f"{name}.json")


def lacking():
    """A shard from which a property was deleted is valid JSON."""
    run(1, "lts-campaign", "fine.lua", "--shard=1/1", "--report=lacking.json")
    whole = json.loads(Path("lacking.json").read_text())
    del whole["jobs"][0]["properties"][1]
    Path("lacking.json").write_text(json.dumps(whole))
    assert "hold 2 of the 3 properties of one" in run(2, "lts-campaign", "--merge", "lacking.json")


globals()[sys.argv[1]](*sys.argv[2:])
