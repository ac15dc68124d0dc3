"""Every tool, relation, logic, strategy, format and report, at one size and at ten times that.

BENCH_ROWS is a regular expression for the rows to run. BENCH_CPU=1 counts processor time, for a busy machine.
"""
import math
import os
import re
import shlex
import shutil
import statistics
import subprocess
from dataclasses import dataclass

import shapes
from measuring import RUNS, WORK, check, row, run_once

LIMIT = 10
STEEP = 15
WIDTHS = (44, 8, 8, 8, 8, 6, 8, 8, 8, 6, 0)

# The larger size of each shape.
GRAPHS = {"labels": 60_000, "long": 40_000, "deep": 150_000, "chain": 200_000, "comb": 50_000, "fan": 50_000}
NETWORKS = {"ring": 1000, "pipe": 1000, "star": 1000, "wide": 1000, "rules": 30_000}
SIZES = GRAPHS | NETWORKS

BISIMULATIONS = ("strong", "sharp", "divbranching", "branching", "weak", "divweak", "tau-star")
PREORDERS = ("safety", "simulation", "trace", "weak-trace", "ready-simulation", "failures", "weak-failures",
             "failures-divergence")
STRATEGIES = ("measured", "interfaces", "smart", "flat", "linear", "shared", "walk", "assume", "symmetry", "confluence",
              "on-the-fly", "bitstate", "symbolic")

# Rows whose job or method grows faster than n: the size that they get instead, if any, and why.
SUPERLINEAR = (
    (r"minimize .*weak comb|compare .*(weak|tau-star) comb", 2000, "n states, each with up to n weak steps"),
    (r"(compare|preorder).*(safety|simulation) fan", 800, "n steps, each with n answers"),
    (r"minimize (safety|simulation) (?!long)", 10_000, "a bit for each pair of states"),
    (r"(count|audit) pipe", 300, "each of n tokens passes n levels of a diagram"),
    (r"(check|compose).* pipe", None, "in any order, the merges have n * n / 2 states in all"),
    (r"symmetry (star|wide)", 300, "n generators, each stored and verified on the whole"),
    (r"read exp (ring|pipe|star)", None, "the file has n vectors of n entries"),
    (r"script fold", None, "the script gets 2n networks, of up to n parts"),
    (r"check .* (conjunction|nest)", None, "n subformulas on n states"),
    (r"(generate|audit) lock", None, "the lock has n states and 2n commands"),
)


@dataclass
class Row:
    """A command, and the Lua that does the same, in which `m` and `other` are the models that the command names."""
    name: str
    size: int
    command: str
    lua: str = ""
    status: int = 0
    states: object = None  # of the file that is written, as a function of n
    says: object = None  # a text that the output or that file has, as a function of n


def model(shape, variant=""):
    return shape + variant + (".aut" if shape in GRAPHS else ".ltz")


def states(shape):
    """Of the graph or the product."""
    return {"long": lambda n: 100, "ring": lambda n: 2 * n + 1, "star": lambda n: n + 3, "wide": lambda n: 22,
            "rules": lambda n: 3}.get(shape, lambda n: n)


def classes(shape, relation):
    three = {"chain": set(BISIMULATIONS[1:]) | {"safety", "weak-trace"}, "comb": {"tau-star", "safety", "weak-trace"},
             "fan": {"trace", "weak-trace"}}
    return (lambda n: 3) if relation in three.get(shape, ()) else states(shape)


def formats():
    for shape in ("labels", "long", "deep", "fan"):
        size = SIZES[shape]
        for form in ("aut", "aut.gz", "ltz", "fsm") + ("seq", "pnml") * (shape in ("labels", "long")):
            yield Row(f"read {form} {shape}", size, f"lts-convert {shape}.{form} -o out.ltz", "m:save('out.ltz')",
                      states=states(shape))
            if form not in ("ltz", "pnml"):
                yield Row(f"write {form} {shape}", size, f"lts-convert {shape}.ltz -o out.{form}",
                          f"m:save('out.{form}')", states=None if form == "seq" else states(shape),
                          says=(lambda n: '"b"') if form == "seq" else None)
    for shape, size in SIZES.items():
        yield Row(f"write dot {shape}", size, f"lts-convert {shape}.ltz -o out.dot", "m:save('out.dot')",
                  says=lambda n: "graph")
    for shape, size in NETWORKS.items():
        for form in ("ltz", "exp", "dot") + ("pnml",) * (shape != "rules"):
            yield Row(f"read {form} {shape}", size, f"lts-convert {shape}.{form} -o out.ltz", "m:save('out.ltz')",
                      states=None if shape == "pipe" else states(shape))
    for shape in ("ring", "wide", "rules"):
        yield Row(f"write exp {shape}", SIZES[shape], f"lts-convert {shape}.ltz -o out.exp", "m:save('out.exp')",
                  says=lambda n: "end par")
    for form in ("lists", "infix"):
        yield Row(f"read exp {form}", 10_000, f"lts-convert {form}.exp -o out.ltz", "m:save('out.ltz')")


def relations():
    for relation in BISIMULATIONS + PREORDERS:
        strong, option = ("--strong a", ", { strong = 'a' }") if relation == "sharp" else ("", "")
        for shape, size in GRAPHS.items():
            if relation in BISIMULATIONS + PREORDERS[:4]:
                yield Row(f"minimize {relation} {shape}", size,
                          f"lts-minimize -e {relation} {strong} {shape}.aut -o out.aut",
                          f"m:minimize('{relation}'{option}):save('out.aut')", states=classes(shape, relation))
            if shape == "long" and relation not in ("strong", "trace"):
                continue
            for status, variant in enumerate(("same", "more")):
                if status or shape in ("labels", "chain"):
                    yield Row(f"compare {relation} {shape} {variant}", size // 2,
                              f"lts-compare -e {relation} {strong} {shape}-{variant}.aut {shape}.aut",
                              f"svl.property('p', m:equals(other, '{relation}'{option}))", status)
            if relation in PREORDERS:
                yield Row(f"preorder {relation} {shape}", size // 2,
                          f"lts-compare -p {relation} {shape}.aut {shape}-more.aut",
                          f"svl.property('p', m:refines(other, '{relation}'))", int(relation in PREORDERS[4:]))
    yield Row("minimize strong rates", 100_000, "lts-minimize rates.aut -o out.aut", "m:minimize():save('out.aut')",
              states=lambda n: 3)
    yield Row("minimize classes deep", SIZES["deep"], "lts-minimize deep.aut --classes classes -o out.aut",
              states=states("deep"))
    for shape, size in NETWORKS.items():
        for strategy in ("default",) + STRATEGIES[:3]:
            yield Row(f"compose {strategy} {shape}", size,
                      f"lts-compose -e branching --strategy {strategy} {shape}-hidden.ltz -o out.aut",
                      f"m:minimize('branching', {{ strategy = '{strategy}' }}):save('out.aut')",
                      states=(lambda n: n + 1) if shape == "pipe" else lambda n: 2)
        if shape != "pipe":
            yield Row(f"compose product {shape}", size, f"lts-compose {shape}.ltz -o out.aut",
                      "m:product():save('out.aut')", states=states(shape))
            for status, variant in enumerate(("same", "more")):
                yield Row(f"compare branching {shape} {variant}", size,
                          f"lts-compare -e branching {shape}-{variant}.ltz {shape}.ltz",
                          "svl.property('p', m:equals(other, 'branching'))", status)


def checking(name, shape, formula, status, strategy="default"):
    return Row(f"{name} {shape} {('true', 'false')[status]}", SIZES[shape],
               f"lts-check {model(shape)} -f '{formula}' --strategy {strategy}",
               f"m:check({{ [==[{formula} ]==] }}, {{ strategy = '{strategy}' }})", status)


def logics():
    for logic, formulas in shapes.FORMULAS.items():
        for shape in SIZES:
            for status, formula in enumerate(formulas):
                if shape != "pipe" or logic in ("ctl", "ltl"):
                    yield checking(f"check {logic}", shape, formula.format("a"), status)
        for kind, size in (("batch", 8000), ("conjunction", 300)) + (("nest", 900),) * (logic != "fair"):
            graph, file = "hundred.aut" if kind == "batch" else "labels.aut", f"{kind}-{logic}.props"
            yield Row(f"check {logic} {kind}", size, f"lts-check {graph} {file}", f"m:check('{file}')")
    for strategy in STRATEGIES:
        for shape in NETWORKS:
            status = int(strategy != "assume")  # it only proves, and some only refute
            formula = shapes.FORMULAS["ltl" if strategy in ("linear", "assume") else "ctl"][status]
            if shape != "pipe" and (strategy, shape) != ("symmetry", "ring"):
                yield checking(f"strategy {strategy}", shape, formula.format("a"), status, strategy)


def reports():
    for form in ("txt", "csv", "json", "xml", "html"):
        yield Row(f"report {form} jobs", 2000, f"lts-campaign jobs.lua --report out.{form}", says=lambda n: f"j{n}")
        for shape in ("labels", "long", "ring", "wide"):
            yield Row(f"report {form} {shape}", SIZES[shape],
                      f"lts-check {model(shape)} -f 'p: G(a -> G !b)' --show all --report out.{form}", status=1,
                      says=lambda n: "false")
        yield Row(f"report {form} audit", 1000, f"lts-audit ring.ltz --report out.{form}")
    yield Row("report merge", 2000, "lts-campaign --merge shard-1.json shard-2.json --report out.json",
              says=lambda n: f"p{n - 1}")
    for form in ("txt", "seq", "svg"):
        for shape in ("labels", "long", "ring", "wide"):
            yield Row(f"evidence {form} {shape}", SIZES[shape],
                      f"lts-check {model(shape)} -f 'G(a -> G !b)' --evidence why --also {form}",
                      f"m:evidence('G(a -> G !b)'):save('why.aut'):save('why.{form}'); svl.property('p', false)", 1)


def tools():
    for shape, size in SIZES.items():
        yield Row(f"info {shape}", size, f"lts-info {model(shape)}")
        yield Row(f"audit {shape}", size, f"lts-audit {model(shape)}", "svl.property('p', m:audit())")
        yield Row(f"simulate walk {shape}", size,
                  f"lts-simulate {model(shape)} --walk {shapes.WALK} --seed 1 -o out.seq")
        yield Row(f"simulate replay {shape}", size // (20 if shape == "fan" else 1),
                  f"lts-simulate {model(shape)} --replay {shape}-walk.aut")
    for shape in ("labels", "long", "ring", "wide", "rules"):
        for name, option, lua in (("hide", "--hide 'c|d'", "hide('c|d')"), ("cut", "--cut b", "cut('b')"),
                                  ("rename", r"--rename 'c\((.*)\)=e(\1)'", r"rename([[c\((.*)\)]], [[e(\1)]])")):
            yield Row(f"relabel {name} {shape}", SIZES[shape], f"lts-relabel {option} {model(shape)} -o out.ltz",
                      f"m:{lua}:save('out.ltz')", states=states(shape))
    for name, file in (("hide", "many.hid"), ("rename", "many.ren")):
        yield Row(f"relabel {name} patterns", 10_000, f"lts-relabel --match total --using {file} labels.aut -o out.aut",
                  f"m:{name}_using('{file}', {{ match = 'total' }}):save('out.aut')", states=states("labels"))
    yield Row("compose sync labels", 50_000, "lts-compose --sync all.sync labels.aut labels-same.aut -o out.aut",
              "(m .. '||' .. other):product():save('out.aut')", states=states("labels"))
    for shape, size in NETWORKS.items():
        count = (lambda n: 2 ** n) if shape == "pipe" else states(shape)
        yield Row(f"count {shape}", size, f"lts-info --count {shape}.ltz", "print(m:states())",
                  says=lambda n, count=count: str(count(n)))
    for name, size, count in (("counter", 30_000, lambda n: n), ("process", 30_000, lambda n: n),
                              ("values", 10_000, lambda n: 1), ("machines", 1000, lambda n: n),
                              ("lock", 300, lambda n: n + 1)):
        yield Row(f"generate {name}", size, f"lts-generate {name}.lua -o out.aut", "m:product():save('out.aut')",
                  states=count)
        yield Row(f"audit {name}", size, f"lts-audit {name}.lua", f"svl.property('p', svl.audit('{name}.lua'))")


def others():
    for shape, size in (("faults", 20_000), ("stuck", 1000)):
        for form in ("txt", "json", "html"):
            yield Row(f"report {form} {shape}", size, f"lts-audit {shape}.ltz --report out.{form}", status=1)
    yield Row("relabel hide multi", 50_000, "lts-relabel --hide a multi.aut -o out.aut", "m:hide('a'):save('out.aut')",
              states=states("multi"))
    yield Row("read exp prio", 100_000, "lts-convert prio.exp -o out.aut", "m:save('out.aut')", states=states("labels"))
    for shape in ("labels", "ring", "rules"):
        size, file = SIZES[shape], model(shape)
        yield Row(f"compose for {shape}", size, f"lts-compose {file} -f 'G(a -> F b)' -o out.aut",
                  "m:minimize_for({ 'G(a -> F b)' }):save('out.aut')", states=lambda n: 2)
        yield Row(f"check explain {shape}", size, f"lts-check {file} -f 'G(a -> F b) & G(nothing -> F b)' --explain",
                  says=lambda n: "nothing")
        yield Row(f"check cache {shape}", size, f"lts-check {file} -f 'G(a -> G !b)' --cache why", status=1)
    yield Row("check parameters hundred", 5000, "lts-check hundred.aut instances.props", "m:check('instances.props')")
    yield Row("script fold", 1000, "svl-lua fold.lua", says=lambda n: f"{n} parts")
    yield Row("script steps", 50_000, "svl-lua steps.lua", says=lambda n: f"{n} steps")
    yield Row("script asking", 2000, "svl-lua asking.lua", says=lambda n: f"{n} passed")


def prepare(words, folder, n):
    """Writes the inputs that a command names, and those that they come from."""
    for name in words:
        recipe = not (folder / name).exists() and shapes.recipe(name, n)
        if isinstance(recipe, list):
            prepare(recipe, folder, n)
            subprocess.run([*recipe, name], cwd=folder, check=True, stdout=subprocess.DEVNULL)
        elif recipe:
            prepare(set(re.findall(r'"(\w+\.aut)"', recipe)) if name.endswith((".exp", ".lua")) else (), folder, n)
            (folder / name).write_text(recipe)


def verify(entry, n, run, written):
    what = f"{entry.name} at {n}: {run.output[-500:]}"
    check(run.status == entry.status, f"exit status {run.status} in {what}")
    if entry.says:
        check(entry.says(n) in (written.read_text() if written else run.output), what)
    if entry.states:
        if written.suffix != ".aut":
            subprocess.run(["lts-convert", written, "-o", written := written.with_name("out.aut")], check=True)
        with open(written) as file:
            header = file.readline()
        check(header.endswith(f",{entry.states(n)})\n"), f"{header} in {what}")


def measure(entry, n, from_lua):
    """Gives seconds and megabytes, or None past the limit."""
    folder = WORK / "scaling" / str(n)
    folder.mkdir(parents=True, exist_ok=True)
    command = shlex.split(entry.command)
    inputs = [word for word in command if re.fullmatch(r"(?!out)[\w-]+\.[\w.]+", word)]
    prepare(inputs, folder, n)
    for old in folder.glob("out*"):
        old.unlink()
    shutil.rmtree(folder / "why", ignore_errors=True)
    written = next((folder / word for word in command if word.startswith("out.")), None)
    if from_lua:
        models = [name for name in inputs if name.split(".")[0] not in ("many", "all")]
        loads = "".join(f"{name} = svl.load('{path}')\n" for name, path in zip(("m", "other"), models)
                        if re.search(rf"\b{name}\b", entry.lua))
        (folder / "row.lua").write_text(loads + ";" + entry.lua)
        command = ["svl-lua", "row.lua"]
    run = run_once(command, LIMIT, range(256), folder)
    if run:
        verify(entry, n, run, written)
    return run and (run.processor if os.environ.get("BENCH_CPU") else run.seconds, run.megabytes)


def at_both_sizes(entry, from_lua, runs):
    """Gives the seconds at n and 10n, the growth and the megabytes. One run decides, unless the row looks steep."""
    small = large = LIMIT
    for _ in range(runs):
        small = min(small, (measure(entry, entry.size // 10, from_lua) or [LIMIT])[0])
        seconds, megabytes = small < LIMIT and measure(entry, entry.size, from_lua) or (LIMIT, 0)
        large = min(large, seconds)
        if large <= STEEP * small or large > 0.5:
            break
    return small, large, large / small, megabytes


def cells(figures):
    if not figures:
        return ("",) * 4
    small, large, growth, megabytes = figures
    return (f"{small:.3f}", f"{large:.3f}", f"{growth:.1f}", f"{megabytes:.0f}") if large < LIMIT else (
        f"{small:.3f}", f">{LIMIT}", f">{growth:.0f}", "")


def scaling():
    """seconds at n and at 10n, from the tool and then from Lua"""
    row(WIDTHS, "", "10n", "s at n", "at 10n", "growth", "MB", "Lua: n", "10n", "growth", "MB", "")
    growths, reasons, ratios = {}, {}, {}
    for entry in (entry for rows in (tools, formats, relations, logics, reports, others) for entry in rows()):
        if not re.search(os.environ.get("BENCH_ROWS", ""), entry.name):
            continue
        size, why = next((rest for pattern, *rest in SUPERLINEAR if re.search(pattern, entry.name)), (None, ""))
        entry.size = size or entry.size
        runs = 1 if why else RUNS
        tool = at_both_sizes(entry, False, runs)
        lua = entry.lua and tool[1] < LIMIT and at_both_sizes(entry, True, runs)
        row(WIDTHS, entry.name, entry.size, *cells(tool), *cells(lua), why)
        growths[entry.name], reasons[entry.name] = tool[2] if tool[1] < LIMIT else math.inf, why
        if lua:
            ratios[entry.name] = lua[1] / tool[1]
    check(growths, "no row has such a name")
    worst = max(growths, key=growths.get)
    steep = [name for name, growth in growths.items() if growth > STEEP]
    print(f"{len(growths)} rows; median growth {statistics.median(growths.values()):.1f}, "
          f"worst {growths[worst]:.0f} ({worst}); {len(steep)} above {STEEP}")
    print(f"above {STEEP} with no reason stated: {', '.join(name for name in steep if not reasons[name]) or 'none'}")
    if ratios:
        worst = max(ratios, key=ratios.get)
        print(f"Lua over tool at 10n: median {statistics.median(ratios.values()):.2f}, "
              f"worst {ratios[worst]:.1f} ({worst})")
