"""Inputs that are large in one way each. A function of n gives the text of a file, or a command that writes it."""
import re

WALK = 200

# ---- Graphs, as lists of steps. Each is one cycle or more through state 0, takes `a` there, and ends with `b`.


def loop(labels):
    return [(s, label, (s + 1) % len(labels)) for s, label in enumerate(labels)]


def labels(n):
    return loop(["a"] + [f"c({k})" for k in range(n - 2)] + ["b"])


def long(n):
    """A hundred labels of n bytes, which differ at their ends."""
    return loop(["a"] + [f"c({'x' * n}{k})" for k in range(98)] + ["b"])


def deep(n):
    """Only the distance to `b` tells its states apart."""
    return loop(["a"] + ["c"] * (n - 2) + ["b"])


def chain(n):
    """A chain of internal steps, which `c` leaves from every state."""
    return [(s, "c", n - 1) for s in range(1, n - 1)] + loop(["a"] + ["tau"] * (n - 2) + ["b"])


def comb(n):
    """The same with a label of its own at each state, so that no internal step is inert."""
    return [(s, f"c({s})", n - 1) for s in range(1, n - 1)] + loop(["a"] + ["tau"] * (n - 2) + ["b"])


def fan(n):
    return [step for s in range(1, n - 1) for step in ((0, "a", s), (s, f"c({s})", n - 1))] + [(n - 1, "b", 0)]


def rates(n):
    return [(0, "a", 1)] + [(1, f"rate {s}.5", s) for s in range(2, n)] + [(s, "b", 0) for s in range(2, n)]


def faults(n):
    """n deadlocks, and as many livelocks."""
    return [(0, f"c({s})", s) for s in range(1, n)] + [(s, "tau", s) for s in range(1, n, 2)] + [(n - 1, "b", 0)]


def multi(n):
    return loop([f"c({k})|a|d({k})" for k in range(n)])


def aut(steps, variant=None):
    """The variant `same` has other numbers for its states, and `more` has one more step, far from the start."""
    count = 1 + max(s for s, _, _ in steps)
    if variant == "same":
        steps = [(-s % count, label, -t % count) for s, label, t in steps]
    if variant == "more":
        steps = steps + [(count - 1, "extra", 0)]
    return f"des (0,{len(steps)},{count})\n" + "".join(f'({s},"{label}",{t})\n' for s, label, t in steps)


# ---- Networks, as lists of components that synchronize on shared labels. They too take `a` and later `b`, for ever.


def ring(n):
    """n components hand a token on."""
    return ([loop(["a", "c(1)", f"c({n})", "b"])]
            + [loop([f"c({k})", "tau", f"c({k + 1})"]) for k in range(1, n)])


def pipe(n):
    """n buffers in a row, with 2^n states."""
    links = ["a"] + [f"c({k})" for k in range(1, n)] + ["b"]
    return [loop(links[k:k + 2]) for k in range(n)]


def star(n):
    """A server that n clients take turns at."""
    calls = [step for k in range(n) for step in ((1, f"c({k})", 2), (2, f"d({k})", 3))]
    return [[(0, "a", 1)] + calls + [(3, "b", 0)]] + [loop([f"c({k})", f"d({k})"]) for k in range(n)]


def wide(n):
    """All n components take part in each of 22 rules."""
    return [loop(["a"] + [f"c({k})" for k in range(20)] + ["b"])] * n


def rules(n):
    """Three components with n rules, all of which are possible at once."""
    return [[(0, "a", 1)] + [(1, f"c({k})", 2) for k in range(n)] + [(2, "b", 0)]] * 3


def stuck(n):
    """n components that each wait for the next."""
    return [loop([f"c({k})", f"c({(k - 1) % n})"]) for k in range(n)]


def dot(components, variant=None):
    if variant == "same":
        components = components[::-1]
    if variant == "more":
        components = [steps + [(s, "extra", t) for s, label, t in steps if label == "b"] for steps in components]
    return "digraph {\n" + "".join(
        f"subgraph p{k} {{\ns -> 0\n" + "".join(f'{s} -> {t} [label="{label}"]\n' for s, label, t in steps) + "}\n"
        for k, steps in enumerate(components)) + "}\n"


def pnml(components):
    """For components that each have at most one step with a visible label."""
    places, arcs, units, names = [], [], [], {}
    for k, steps in enumerate(components):
        own = [f"p{k}_{s}" for s in sorted({s for s, _, _ in steps})]
        places += [f'<place id="{own[0]}"><initialMarking><text>1</text></initialMarking></place>']
        places += [f'<place id="{place}"/>' for place in own[1:]]
        units.append(f'<unit id="u{k}"><places>{" ".join(own)}</places><subunits/></unit>')
        for s, label, t in steps:
            number = names.setdefault((label, label == "tau" and (k, s)), len(names))
            arcs.append(f'<arc source="p{k}_{s}" target="t{number}"/><arc source="t{number}" target="p{k}_{t}"/>')
    return "\n".join([
        '<pnml><net id="n" type="http://www.pnml.org/version-2009/grammar/ptnet"><page id="g">', *places,
        *(f'<transition id="t{k}"><name><text>{label}</text></name></transition>' for (label, _), k in names.items()),
        *arcs, f'<toolspecific tool="nupn" version="1.1"><structure units="{len(units) + 1}" root="r" safe="true">',
        f'<unit id="r"><places/><subunits>{" ".join(f"u{k}" for k in range(len(units)))}</subunits></unit>', *units,
        "</structure></toolspecific></page></net></pnml>"])


def cells(n):
    return [f'rename a -> l{k}, b -> l{k + 1} in "cell.aut" end rename' for k in range(n)]


# ---- Properties that hold of all those models, and fail of all, with a place for an action.

FORMULAS = {
    "ctl": ("AG [{}] EF <b>true", "AG [{}] AG [b]false"),
    "ltl": ("G({} -> F b)", "G({} -> G !b)"),
    "fair": ("G({} -> F b) assuming weak b, strong a", "G({} -> G !b) assuming weak b, strong a"),
    "mcl": ('mcl: [true* . "{}"] <true* . "b"> @', 'mcl: [true* . "{}" . true* . "b"] false'),
    "mcf": ("mcf: [true* . {}] nu X. mu Y. (<b>X || <!b>Y)", "mcf: [true* . {}] mu Y. nu X. ([b]Y && [!b]X)"),
}


def batch(logic, n):
    """n properties of `hundred`, of which every other one fails."""
    return "".join(f"p{k}: {FORMULAS[logic][k % 2].format(f'c({k % 97})')} expect {('true', 'false')[k % 2]}\n"
                   for k in range(n))


def conjunction(logic, n):
    """One long formula that holds of `labels`."""
    marker, clause, joint = {"ctl": ("", "AG [c({0})] EF <c({1})>true", "&"),
                             "ltl": ("", "G(c({0}) -> F c({1}))", "&"),
                             "fair": ("G(a -> F b) assuming", "strong c({0})", ","),
                             "mcl": ("mcl:", '[true* . "c({0})"] <true* . "c({1})"> true', "and"),
                             "mcf": ("mcf:", "([true* . c({0})] <true* . c({1})> true)", "&&")}[logic]
    return f"p: {marker} " + f" {joint} ".join(clause.format(k, k + 1) for k in range(n - 3)) + "\n"


def nest(logic, n):
    """One deep formula that holds: the first steps of `labels`."""
    if logic == "ltl":
        return "p: " + "".join(f"X(c({k}) & " for k in range(n // 3)) + "true" + ")" * (n // 3) + "\n"
    if logic == "ctl":
        return "p: <a>" + "".join(f"<c({k})>" for k in range(n - 2)) + "true\n"
    quote = '"' * (logic == "mcl")
    return f"p: {logic}: <true . " + " . ".join(f"{quote}c({k}){quote}" for k in range(n - 2)) + "> true\n"


GRAPHS = {shape.__name__: shape for shape in (labels, long, deep, chain, comb, fan, rates, faults, multi)}
NETWORKS = {shape.__name__: shape for shape in (ring, pipe, star, wide, rules, stuck)}
TEXTS = {
    "cell.aut": lambda n: aut(loop(["a", "b"])),
    "hundred.aut": lambda n: aut(labels(100)),
    "lists.exp": lambda n: "par " + "\n|| ".join(f"l{k}, l{k + 1} -> {cell}" for k, cell in enumerate(cells(n)))
    + " end par",
    "infix.exp": lambda n: "".join(f"{cell} |[l{k + 1}]|\n" for k, cell in enumerate(cells(n - 1))) + cells(n)[-1],
    "instances.props": lambda n: f"p(k in 1..{n}): G(c(k mod 98) -> F b)\n",
    "prio.exp": lambda n: 'prio a > c in "labels.aut" end prio',
    "many.hid": lambda n: "hide\n" + "".join(f"c({k})\n" for k in range(0, n, 2)),
    "many.ren": lambda n: "rename\n" + "".join(f"c({k}) -> d({k})\n" for k in range(n)),
    "all.sync": lambda n: "sync all but\nnone\n",
    "counter.lua": lambda n: f"""local up = svl.action("up")
        return svl.machine("m", {{ k = svl.range(0, {n - 1}) }}, function(s) up(); s.k = (s.k + 1) % {n} end)""",
    "values.lua": lambda n: f"""local put = svl.gate("put", svl.range(1, {n}))
        return svl.par(svl.machine("from", function() put(svl.choose(svl.range(1, {n}))) end),
                       svl.machine("to", function() put() end))""",
    "process.lua": lambda n: f"""return svl.process({{ k = 0 }}, function(s, step)
        step("c", s.k, {{ k = (s.k + 1) % {n} }}) end)""",
    "machines.lua": lambda n: f"""local link, all = svl.gate("link"), {{}}
        for k = 1, {n} do
            local from, to = link[k], link[k % {n} + 1]
            if k == 1 then from, to = to, from end
            all[k] = svl.machine("m", function() from(); to() end)
        end
        return svl.par(all)""",
    "lock.lua": lambda n: f"""local lock, all = svl.lock("lock"), {{}}
        for k = 1, {n} do all[k] = svl.machine("m" .. k, function() lock:acquire(); lock:release() end) end
        return svl.par({{ all, lock }})""",
    "fold.lua": lambda n: f"""local cell = svl.load("cell.aut")
        local all = cell:rename("b", "l1")
        for k = 1, {n - 1} do
            all = svl.par(all, cell:rename("a", "l" .. k):rename("b", "l" .. k + 1)):hide("l" .. k)
        end
        print(#all:components() .. " parts")""",
    "steps.lua": lambda n: """local steps = svl.load("labels.aut"):evidence("G !b"):steps()
        print(#steps .. " steps")""",
    "asking.lua": lambda n: f"""local graph = svl.load("hundred.aut")
        for k = 1, {n} do svl.property("p" .. k, graph:satisfies("G(a -> F b)")) end""",
    "jobs.lua": lambda n: f"""local jobs = {{}}
        for k = 1, {n} do jobs[k] = {{ name = "j" .. k, model = "cell.aut", formulas = {{ "G(a -> F b)" }} }} end
        return jobs""",
}


def recipe(name, n):
    """The text of the input of that name, or the arguments of the tool that writes it, or None if it is no input."""
    stem, variant, extension = re.fullmatch(r"([^-.]*)-?([^.]*)\.?(.*)", name).groups()
    if name in TEXTS:
        return TEXTS[name](n)
    if extension == "props":
        return {"batch": batch, "conjunction": conjunction, "nest": nest}[stem](variant, n)
    if stem == "shard":
        return ["lts-check", "hundred.aut", "batch-ctl.props", "--shard", f"{variant}/2", "--report"]
    if stem not in GRAPHS | NETWORKS:
        return None
    if extension == "pnml":
        return pnml(NETWORKS[stem](n) if stem in NETWORKS else [GRAPHS[stem](n)])
    if variant == "hidden":
        return ["lts-relabel", "--keep", "a|b", f"{stem}.dot", "-o"]
    if variant == "walk":
        return ["lts-simulate", f"{stem}.ltz", "--walk", str(WALK), "--seed", "1", "-o"]
    source = "aut" if stem in GRAPHS else "dot"
    if extension != source:
        return ["lts-convert", name.replace(extension, source), "-o"]
    return aut(GRAPHS[stem](n), variant) if stem in GRAPHS else dot(NETWORKS[stem](n), variant)
