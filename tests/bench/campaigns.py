"""What a campaign costs the second time, after a change, and with very many properties."""
import csv
import re
import shutil

from measuring import DATA, WORK, check, row, run_once, side_by_side

TREE = DATA / "frontier" / "tree70"
CACHE = WORK / "campaign-cache"
COUNTS = (1250, 2500, 5000, 10000)
BUDGET_MEGABYTES = 64
HOUR = 3600
WIDTHS = (52, 11, 9, 7, 30)


def decide(what, *arguments):
    # A merge of streams would put warnings among the rows.
    report = WORK / "campaign.csv"
    run = run_once(["lts-campaign", "--report", report, *arguments], HOUR)
    check(run, what)
    with open(report) as file:
        run.verdicts = [(line["job"], line["property"], line["verdict"]) for line in csv.DictReader(file)]
    check(run.verdicts and all(verdict in ("true", "false") for *_, verdict in run.verdicts), f"{what}: no verdict")
    run.what = what
    return run


def show(run, remark=""):
    row(WIDTHS, run.what, len(run.verdicts), f"{run.seconds:.3f}", f"{run.megabytes:.0f}", remark)


def judged(ratio, is_met):
    return f"{ratio:.1f}x faster, {'met' if is_met else 'MISSED'}"


def rerun():
    sources = (DATA / "ladder", DATA / "rers", TREE)
    shutil.rmtree(CACHE, ignore_errors=True)
    plain = decide("the ladder, RERS and tree70, without a cache", *sources)
    first = decide("  with an empty cache", *sources, "--cache", CACHE)
    second = decide("  again", *sources, "--cache", CACHE)
    check(plain.verdicts == first.verdicts == second.verdicts, "the cache changes a verdict")
    show(plain)
    show(first)
    ratio = first.seconds / second.seconds
    show(second, judged(ratio, ratio >= 20 or second.seconds < 0.2))


def drop_last_transition(path):
    header, *lines = path.read_text().strip().splitlines()
    initial, _, states = re.findall(r"\d+", header)
    path.write_text("\n".join([f"des ({initial}, {len(lines) - 1}, {states})", *lines[:-1]]) + "\n")


def change():
    folder = WORK / "changed" / "tree70"
    components = sorted(path.relative_to(TREE) for path in TREE.rglob("*.aut"))
    for component in (components[0], components[len(components) // 2], components[-1]):
        shutil.rmtree(folder, ignore_errors=True)
        shutil.rmtree(CACHE, ignore_errors=True)
        shutil.copytree(TREE, folder, copy_function=shutil.copyfile)
        decide("tree70", folder, "--cache", CACHE)
        drop_last_transition(folder / component)
        plain = decide(f"tree70 with a step less in {component.name}, no cache", folder)
        cached = decide("  with the cache from before the change", folder, "--cache", CACHE)
        check(plain.verdicts == cached.verdicts, f"a stale verdict after a change to {component}")
        show(plain)
        show(cached, judged(plain.seconds / cached.seconds, plain.seconds >= 3 * cached.seconds))


def many():
    """A ring of 100 steps and its 10,000 different properties, of which just `a(i+1) comes next` hold."""
    size = 100
    ring = WORK / "ring.aut"
    ring.write_text(f"des (0, {size}, {size})\n" + "".join(f"({i}, a{i}, {(i + 1) % size})\n" for i in range(size)))
    commands = {}
    for count in COUNTS:
        properties = WORK / f"ring{count}.props"
        properties.write_text("".join(f"p{i}: G(a{i // size} -> X a{i % size})\n" for i in range(count)))
        commands[count] = ["lts-check", ring, properties, f"--max-memory={BUDGET_MEGABYTES}M", "--report=ring.csv"]
    for count, run in side_by_side(commands).items():
        holding = sum((i // size + 1) % size == i % size for i in range(count))
        check(run and run.output.endswith(f"\n{holding} true, {count - holding} false\n"), f"{count} properties")
        within = "within" if run.megabytes <= BUDGET_MEGABYTES else "PAST"
        row(WIDTHS, "properties of one model", count, f"{run.seconds:.3f}", f"{run.megabytes:.0f}",
            f"{run.seconds / count * 1e6:.0f} us each, {within} {BUDGET_MEGABYTES} MB")


def campaigns():
    """a campaign with and without its cache, and the growth with the number of properties"""
    row(WIDTHS, "", "properties", "seconds", "MB", "")
    rerun()
    change()
    many()
