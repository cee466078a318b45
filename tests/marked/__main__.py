"""python -m tests.marked FIRST END: plays these seeds, and shows each reason for failure with the fewest steps."""

import sys
from collections import Counter, defaultdict

from rig.site import throwaway
from tests.marked.sequence import Broken, Sequence, steps_of
from tests.support.forking import command_line


def attempt(seed, steps, run, done):
    with throwaway() as site:
        sequence = Sequence(seed, site.root, run)
        try:
            sequence.play(steps)
        except Broken as broken:
            return broken
        finally:
            done.update(sequence.done)
    return None


def shortest(seed, reason, broken, run):
    steps = steps_of(seed)[: broken.steps]
    for step in reversed(steps):
        fewer = [each for each in steps if each != step]
        if (again := attempt(seed, fewer, run, Counter())) and reason in again.reasons:
            steps, broken = fewer, again
    return broken


def main(first, end):
    seeds, done = defaultdict(list), Counter()
    with command_line() as run:
        for seed in range(first, end):
            if broken := attempt(seed, steps_of(seed), run, done):
                if new := [reason for reason in broken.reasons if reason not in seeds]:
                    print(shortest(seed, new[0], broken, run), end="\n\n", flush=True)
                for reason in broken.reasons:
                    seeds[reason].append(seed)
    for reason, failed in sorted(seeds.items()):
        print(reason, failed)
    print(f"{len(set().union(*seeds.values()))} of {end - first} seeds failed. Done with status 0: {dict(done)}")
    return bool(seeds)


sys.exit(main(*map(int, sys.argv[1:])))
