"""replay-lassos.py PROBLEM EVIDENCE [REPORT]: checks the counterexample of each false LTL property of a reference problem.

With the CSV report of lts-check, it goes by the verdicts there, and also replays the runs of CTL properties.
It shares nothing with Hone. A label moves every component that has it, so a lasso is a run of the network when each
component can take its own labels of the stem, and then those of the cycle back to the state where they began.
"""
import csv
import itertools
import re
import sys
from collections import defaultdict
from pathlib import Path

LEVELS = (("=>",), ("|",), ("&",), ("U", "W"))  # from the loosest; all group to the right


def read_aut(path):
    header, *lines = path.read_text().splitlines()
    initial, count, _ = map(int, re.findall(r"\d+", header))
    edges = [re.fullmatch(r'\((\d+), ?"(.*)", ?(\d+)\)', line).groups() for line in lines]
    assert len(edges) == count, f"{path}: the header is wrong"
    return initial, [(int(source), label, int(target)) for source, label, target in edges]


def read_lasso(path, may_end=False):
    """The labels, and the position that follows the last."""
    state, edges = read_aut(path)
    steps = {source: (label, target) for source, label, target in edges}
    assert len(steps) == len(edges), f"{path}: it branches"
    word, positions = [], {}
    while state not in positions:
        if may_end and state not in steps:
            return word, len(word)
        assert state in steps, f"{path}: it has no cycle"
        positions[state] = len(word)
        label, state = steps[state]
        word.append(label)
    assert len(word) == len(edges), f"{path}: it has more than the lasso"
    return word, positions[state]


class Component:
    def __init__(self, path):
        self.name = path.name
        self.initial, edges = read_aut(path)
        self.alphabet = {label for _, label, _ in edges}
        self.targets = defaultdict(set)
        for source, label, target in edges:
            self.targets[source, label].add(target)

    def after(self, state, word):
        states = {state}
        for label in word:
            if label in self.alphabet:
                states = {target for source in states for target in self.targets[source, label]}
        return states

    def replays(self, stem, cycle):
        return any(state in self.after(state, cycle) for state in self.after(self.initial, stem))


def holds(formula, word, loop):
    """Evaluates while it parses: the value of a subformula is its truth at each position."""
    tokens = re.findall(r"=>|\w+|\S", formula)[::-1]
    always, never = [True] * len(word), [False] * len(word)

    def until(left, right, weak):
        truth, later = list(never), weak
        for position in [*reversed(range(loop, len(word))), *reversed(range(len(word)))]:
            later = truth[position] = right[position] or (left[position] and later)
        return truth

    def operand():
        token = tokens.pop()
        if token == "(":
            truth = binary(0)
            assert tokens.pop() == ")", formula
            return truth
        if token == "!":
            return [not value for value in operand()]
        if token == "F":
            return until(always, operand(), False)
        if token == "G":
            return until(operand(), never, True)
        assert re.fullmatch(r"[a-z]\w*", token), formula
        return {"true": always, "false": never}.get(token) or [label == token for label in word]

    def binary(level):
        if level == len(LEVELS):
            return operand()
        left = binary(level + 1)
        if not tokens or tokens[-1] not in LEVELS[level]:
            return left
        operator = tokens.pop()
        right = binary(level)
        if operator in ("U", "W"):
            return until(left, right, operator == "W")
        return [{"=>": b or not a, "|": a or b, "&": a and b}[operator] for a, b in zip(left, right)]

    truth = binary(0)
    assert not tokens, formula
    return truth[0]


def can_stop(components, word):
    """Whether the components can be in states after the word in which no label is offered by all that have it."""
    def stuck(states):
        return all(any(label in component.alphabet and not component.targets[state, label]
                       for component, state in zip(components, states))
                   for label in set().union(*(component.alphabet for component in components)))
    return any(map(stuck, itertools.product(*(component.after(component.initial, word) for component in components))))


def replay_branching(components, evidence, rows):
    for row in rows:
        if row["logic"] == "ctl" and re.match("lasso|path|partial", row.get("evidence", "")):
            word, loop = read_lasso(evidence / f"{row['property']}.aut", may_end=True)
            assert all(any(label in component.alphabet for component in components) for label in word), row
            assert all(component.replays(word[:loop], word[loop:]) for component in components), row
            assert "deadlock" not in row["evidence"] or can_stop(components, word), row


def main(problem, evidence, report=None):
    components = [Component(problem / name) for name in re.findall(r'"(\w+\.aut)"', (problem / "network.exp").read_text())]
    alphabet = set().union(*(component.alphabet for component in components))
    with open(report or problem / "expected.csv") as file:
        rows = list(csv.DictReader(file))
    replay_branching(components, evidence, rows)
    verdicts = {row["property"]: row["verdict"] for row in rows if row["logic"] == "ltl"}
    if not verdicts:
        return
    formulas = dict(re.findall(r"#(\d+):\s*(.*)", (problem / "ltl-properties.txt").read_text()))

    lassos = {name: read_lasso(evidence / f"{name}.aut") for name, verdict in verdicts.items() if verdict == "false"}
    for name, (word, loop) in lassos.items():
        assert alphabet.issuperset(word), f"{name}: a label is not the network's"
        for component in components:
            assert component.replays(word[:loop], word[loop:]), f"{name}: it does not replay on {component.name}"
        assert not holds(formulas[name], word, loop), f"{name}: it satisfies the formula"

        # The evaluator must be able to say yes: every run satisfies the true properties.
        for other, verdict in verdicts.items():
            assert verdict != "true" or holds(formulas[other], word, loop), f"{name}: it refutes the true {other}"
    print(f"{len(lassos)} lassos, the longest of {max(len(word) for word, _ in lassos.values())} steps")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
