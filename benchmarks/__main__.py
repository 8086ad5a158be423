"""Run the named benchmarks, or all, and print a Markdown table. Each checks its results first."""

import argparse
import importlib
from pathlib import Path

from benchmarks.harness import Row


def line(row: Row) -> str:
    ratio = row.peer.seconds / row.ours.seconds if row.peer else None
    target = ""
    if row.target and ratio:
        target = f"{row.target:.3g}x {'met' if ratio >= row.target else 'MISSED'}"
    elif row.limit:
        target = f"{row.limit:g} s {'met' if row.ours.seconds <= row.limit else 'MISSED'}"
    peer = f"{row.peer_name}: {row.peer.seconds:.3g} s" if row.peer else ""
    cells = [row.job, f"{row.ours.seconds:.3g} s", f"{row.ours.megabytes:.0f} MB", peer]
    return "| " + " | ".join([*cells, f"{ratio:.3g}x" if ratio else "", target, row.note]) + " |"


def main() -> None:
    known = sorted(path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py"))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=", ".join(known))
    parser.add_argument("--seed", type=int, help="generate other inputs than the usual ones")
    arguments = parser.parse_args()
    print("| Job | Ours | Memory | Peer | Peer / ours | Target | Note |\n|---|---|---|---|---|---|---|")
    for name in arguments.names or known:
        for row in importlib.import_module(f"benchmarks.bench_{name}").rows(arguments.seed):
            print(line(row), flush=True)


if __name__ == "__main__":
    main()
