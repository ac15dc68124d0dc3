"""philosophers.py N LEFTY: the number of states of examples/philosophers, by a transfer matrix.

A philosopher holds no fork, the first, both (before and after eating) or the second, and a fork's state follows from
who holds it. Every way of sharing out the forks is reachable, but for one that no step leads to: all hold their second
fork, and the last to drop the first would have had to hold both. With a lefty, that is no way of sharing them.
"""
import sys

STATES = ((0, 0), (1, 0), (1, 1), (1, 1), (0, 1))  # whether the first fork is held, and the second


def count(seats, lefty):
    total = 0
    for closing in (0, 1):  # whether the last philosopher holds the first fork of the table
        ways = {closing: 1}
        for seat in range(seats):
            after = {0: 0, 1: 0}
            for taken, number in ways.items():
                for held in STATES:
                    near, far = held[::-1] if lefty and seat == 0 else held
                    after[far] += 0 if near and taken else number
            ways = after
        total += ways[closing]
    return total if lefty else total - 1


print(count(int(sys.argv[1]), sys.argv[2] == "true"))
