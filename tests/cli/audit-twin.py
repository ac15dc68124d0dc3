"""Prints the findings of lts-audit as `kind,component,subject`, from their definitions on the flat product.

Usage: audit-twin.py FILE.aut...; a label fires when all components that have it take it, and `i` is internal.
"""
import re
import sys
from collections import defaultdict
from pathlib import Path
from itertools import product


def read(path):
    header, *lines = Path(path).read_text().splitlines()
    initial, _, size = map(int, re.findall(r"\d+", header))
    edges = (re.fullmatch(r'\((\d+),\s*"?(.*?)"?,\s*(\d+)\)', line.strip()).groups() for line in lines if line.strip())
    rows = [defaultdict(set) for _ in range(size)]
    for source, label, target in edges:
        rows[int(source)][label].add(int(target))
    return initial, rows


names = [Path(path).stem for path in sys.argv[1:]]
initials, parts = zip(*map(read, sys.argv[1:]))
owners = defaultdict(list)
for part, rows in enumerate(parts):
    for label in {label for row in rows for label in row}:
        owners[label].append(part)


def steps(state):
    for part, rows in enumerate(parts):
        for label in rows[state[part]]:
            movers = [part] if label == "i" else owners[label]
            if movers[0] == part:
                for targets in product(*(parts[mover][state[mover]].get(label, ()) for mover in movers)):
                    yield label, list(zip(movers, targets))


states, numbers = [initials], {initials: 0}
before, hidden, stuck = defaultdict(list), defaultdict(set), False
taken, moving = [set() for _ in parts], [set() for _ in parts]
for number, state in enumerate(states):
    options = list(steps(state))
    stuck |= not options
    for label, moves in options:
        after = list(state)
        for part, target in moves:
            after[part] = target
            taken[part].add((state[part], label, target))
            moving[part].add(number)
        successor = numbers.setdefault(tuple(after), len(states))
        if successor == len(states):
            states.append(tuple(after))
        before[successor].append(number)
        if label == "i":
            hidden[number].add(successor)

while ends := [number for number, successors in hidden.items() if not successors & hidden.keys()]:
    for number in ends:
        del hidden[number]
found = [("deadlock", "", "")] * stuck + [("livelock", "", "")] * bool(hidden)

for part, (name, rows) in enumerate(zip(names, parts)):
    queue = list(moving[part])
    for number in queue:
        for earlier in before[number]:
            if earlier not in moving[part]:
                moving[part].add(earlier)
                queue.append(earlier)
    trapped = {state[part] for number, state in enumerate(states) if number not in moving[part]}
    if trapped:
        found.append(("local-deadlock", name, min(trapped)))

    reached = {state[part] for state in states}
    left = {source for source, _, target in taken[part] if source != target}
    for source, row in enumerate(rows):
        if source not in reached:
            found.append(("unreachable-state", name, source))
        elif source not in left and len(rows) > 1:
            found.append(("state-deadlock", name, source))
        for label, targets in row.items():
            dead = [target for target in targets if (source, label, target) not in taken[part]]
            found += [("unused-transition", name, f"{source} --{label}--> {target}") for target in dead]
            if label != "i" and len(targets) - len(dead) > 1:
                found.append(("conflict", name, f"{label} in {source}"))
    silent = {label for row in rows for label in row} - {label for _, label, _ in taken[part]} - {"i"}
    found += [("unused-label", name, label) for label in silent]

for finding in found:
    print(*finding, sep=",")
