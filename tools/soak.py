"""Drives gyms with every preset, and checks the physics on every tick.

    python tools/soak.py [--minutes 60] [--seed 0] [--reckless] [--gym NAME]... [--car NAME]...
    python tools/soak.py --clutter [--trials 700 | --trial N] [--keep FOLDER] [--car NAME]...

docs/rivals.md says what is checked. The exit status is 1 if anything is found.
"""

import argparse
import math
import shlex
import sys
from collections import Counter
from pathlib import Path

from soaking.checks import Findings, driven, inspect
from soaking.clutter import KINDS, make_trial
from soaking.trials import keep_trial, run_trial

from carsim import CarsimError, Simulation
from carsim.drivers.steering.avoidance import SHORTEST_SIGHT_M
from carsim.drivers.steering.roam import Roam
from carsim.files.folders import PACKAGE
from carsim.units import TICK_HZ
from carsim.world.gym_file import built_in_gyms

FAULTS_SHOWN = 5
FAULT_KINDS = ("stuck", "snag", "energy", "other")


def soak(gym: str, car: str, seconds: float, seed: int = 0, reckless: bool = False) -> Findings:
    driver = Roam(sight_m=SHORTEST_SIGHT_M) if reckless else Roam()
    with Simulation(gym, car, seed=seed) as sim:
        return inspect(sim, driven(sim, driver, round(seconds * TICK_HZ)))


def _roam(given: argparse.Namespace, cars: list[str]) -> int:
    """Prints a table, and returns the number of faults."""
    print(f"{'gym':<12}{'car':<11}{'km':>6}{'jumps':>7}{'resets':>7}{'gain J/kg':>11}{'faults':>8}")
    faults = 0
    for gym in given.gym or built_in_gyms():
        for car in cars:
            found = soak(gym, car, 60 * given.minutes, given.seed, given.reckless)
            row = f"{gym:<12}{car:<11}{found.distance_m / 1000:>6.1f}{found.jumps:>7}"
            print(f"{row}{found.resets:>7}{found.gain_jpkg:>11.2f}{len(found.faults):>8}")
            for fault in found.faults[:FAULTS_SHOWN]:
                minutes = math.ceil((fault.tick / TICK_HZ + 2) / 6) / 10
                options = [
                    "--gym",
                    gym,
                    "--minutes",
                    str(minutes),
                    *["--reckless"] * given.reckless,
                ]
                print(f"    {fault.text}\n      {_command(given.seed, car, options)}")
            sys.stdout.flush()
            faults += len(found.faults)
    return faults


def _clutter(given: argparse.Namespace, cars: list[str]) -> int:
    """Like `_roam`. Each column counts the trials that have its kind of fault."""
    print(f"{'aimed at':<12}{'car':<11}{'trials':>7}", *(f"{kind:>7}" for kind in FAULT_KINDS))
    numbers = range(given.trials) if given.trial is None else [given.trial]
    trials, faults = {number: make_trial(given.seed, number) for number in numbers}, 0
    for kind in KINDS:
        chosen = {number: trial for number, trial in trials.items() if trial.kind == kind}
        for car in cars if chosen else ():
            found = {number: run_trial(trial, car).faults for number, trial in chosen.items()}
            counts = Counter(k for each in found.values() for k in {fault.kind for fault in each})
            print(f"{kind:<12}{car:<11}{len(chosen):>7}", *(f"{counts[k]:>7}" for k in FAULT_KINDS))
            for number in [number for number in found if found[number]][:FAULTS_SHOWN]:
                command = _command(given.seed, car, ["--clutter", "--trial", str(number)])
                if given.keep:
                    command = keep_trial(chosen[number], car, given.keep / f"{given.seed}-{number}")
                print(*(f"    {fault.text}" for fault in found[number][:FAULTS_SHOWN]), sep="\n")
                print(f"      {command}")
            sys.stdout.flush()
            faults += counts.total()
    return faults


def _command(seed: int, car: str, options: list[str]) -> str:
    return shlex.join(["python", "tools/soak.py", *options, "--seed", str(seed), "--car", car])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--minutes", type=float, default=60.0, help="of simulated time for each")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--reckless", action="store_true", help="see no wall before hitting it")
    parser.add_argument("--gym", action="append", help="a name or a file; by default all built in")
    parser.add_argument("--car", action="append", help="likewise")
    parser.add_argument("--clutter", action="store_true", help="hit things in generated gyms")
    parser.add_argument("--trials", type=int, default=700, help="in clutter, for each car")
    parser.add_argument("--trial", type=int, help="only the one with this number")
    parser.add_argument("--keep", type=Path, help="a folder for the files of trials with faults")
    given = parser.parse_args()
    if not 0 < given.minutes <= 24 * 60:
        parser.error("--minutes must be more than 0, and at most a day.")
    if not 0 < given.trials <= 100_000:
        parser.error("--trials must be from 1 to 100,000.")
    if given.clutter and given.gym:
        parser.error("--clutter makes its own gyms. Leave out --gym.")
    if not given.clutter and (given.keep or given.trial is not None):
        parser.error("--trial and --keep need --clutter.")
    presets = sorted(path.stem for path in (PACKAGE / "car" / "presets").glob("*.toml"))
    try:
        faults = (_clutter if given.clutter else _roam)(given, given.car or presets)
    except (CarsimError, OSError) as error:
        parser.error(str(error))
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
