"""Builds Debian packages with affopt, tests them, and shows what it did."""

import argparse
import json
import re
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from builds import JOBS, Build, Failure, plain_build, plugin_build
from catalog import PACKAGES, Package
from sources import Unavailable
from units import units_of

REPORT = [sys.executable, str(Path(__file__).parents[2] / "plugin/packaging/affopt-report")]
TRANSFORMATIONS = ("stride", "fuse", "forward", "stack", "hoist", "reorder", "tile")
TABLE = re.compile(r"^\| package \| stride .*?\n(?!\|)", re.M | re.S)

Row = dict[str, Any]


def step(text: str) -> None:
    print(f"    {text}", flush=True)


def keep_records(tree: Path, records: Path) -> None:
    """Gathers them in a new folder, apart from those that the tests will write."""
    for record in tree.rglob("*.opt-record.json.gz"):
        if "conftest" not in record.name:
            copy = records / record.relative_to(tree)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(record, copy)


def applied(records: Path) -> Row:
    done = subprocess.run([*REPORT, "--json", records], capture_output=True, check=False)
    if done.returncode:
        raise Failure(done.stderr.decode())
    totals = json.loads(done.stdout)["transformations"]
    return {name: totals[name]["applied"] for name in TRANSFORMATIONS}


def compare_with_plain(ours: Build, plain: Build) -> None:
    if "affopt has no usable build" in ours.log("build"):
        raise Failure("the plugin was not built for /usr/bin/gcc, which Debian's packages use")
    if warnings := ours.warnings() - plain.warnings():
        raise Failure("new warnings:\n" + "\n".join(sorted(warnings)))
    ours.run("tests", ours.package.tests)
    ours.run("drivers", ours.package.drivers)
    if ours.log("drivers") != plain.log("drivers"):
        raise Failure(f"WRONG OUTPUT: compare drivers.log in {ours.folder} and {plain.folder}")


def check_whole(package: Package, folder: Path, specs: Path, twice: bool) -> Row:
    plain = plain_build(package)
    step("building with the plugin")
    ours = plugin_build(package, folder / "build", specs)
    keep_records(ours.tree, folder / "records")
    checksums = ours.checksums()
    step("testing")
    compare_with_plain(ours, plain)
    if twice:
        step("building again")
        if plugin_build(package, folder / "build", specs).checksums() != checksums:
            raise Failure("two builds differ")
    return {"text": ours.text_bytes(), "plain text": plain.text_bytes()}


def compile_units(package: Package, folder: Path, specs: Path) -> Row:
    units = units_of(plain_build(package))
    step(f"compiling {len(units)} units")
    flags = [f"-specs={specs}", "-fsave-optimization-record", "-fchecking", "-g0", "-S"]

    def compile_one(number: int) -> None:
        output = folder / "records" / f"{number}-{Path(units[number].source).stem}.s"
        units[number].compile(output, flags)
        output.unlink()

    with ThreadPoolExecutor(JOBS) as pool:
        list(pool.map(compile_one, range(len(units))))
    return {}


def table(rows: dict[str, Row]) -> str:
    total = {key: sum(row[key] for row in rows.values()) for key in next(iter(rows.values()))}
    headings = ["package", *TRANSFORMATIONS] + ["text"] * ("text" in total)
    lines = [headings, ["---"] + ["---:"] * (len(headings) - 1)]
    for name, row in {**rows, "all": total}.items():
        lines.append([name, *(str(row[key]) for key in TRANSFORMATIONS)])
        if "text" in row:
            lines[-1].append(f"{row['text'] / row['plain text'] - 1:+.2%}")
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def rewrite_table(page: Path, work: Path) -> None:
    """Packages that this run left out keep the row of their last whole run."""
    saved = {name: work / f"{name}.json" for name in PACKAGES}
    zeros = dict.fromkeys(TRANSFORMATIONS, 0)
    rows = {
        name: zeros | json.loads(file.read_text()) for name, file in saved.items() if file.exists()
    }
    page.write_text(TABLE.sub(lambda _: table(rows), page.read_text()))


def check(name: str, arguments: argparse.Namespace) -> Row:
    folder = arguments.work / name
    shutil.rmtree(folder, ignore_errors=True)
    (folder / "records").mkdir(parents=True)
    if arguments.quick:
        return compile_units(PACKAGES[name], folder, arguments.specs) | applied(folder / "records")
    saved = arguments.work / f"{name}.json"
    saved.unlink(missing_ok=True)
    row = check_whole(PACKAGES[name], folder, arguments.specs, twice=not arguments.once)
    row |= applied(folder / "records")
    saved.write_text(json.dumps(row))
    return row


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="PACKAGE")
    parser.add_argument("--specs", type=Path, required=True, help="an installed affopt.specs")
    parser.add_argument("--work", type=Path, required=True, help="the folder to build in")
    parser.add_argument("--quick", action="store_true", help="only compile each unit")
    parser.add_argument("--once", action="store_true", help="skip the second build")
    parser.add_argument("--table", type=Path, help="a page whose table of results is rewritten")
    arguments = parser.parse_args()
    for name in set(arguments.names) - set(PACKAGES):
        parser.error(f"no package {name!r}; choose from {' '.join(PACKAGES)}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    names = arguments.names or list(PACKAGES)
    rows: dict[str, Row] = {}
    failed = skipped = 0
    for number, name in enumerate(names, 1):
        print(f"[{number}/{len(names)}] {name}", flush=True)
        start = time.monotonic()
        try:
            rows[name] = check(name, arguments)
            step(f"passed in {time.monotonic() - start:.0f} s")
        except Unavailable as why:
            step(f"SKIPPED: {why}")
            skipped += 1
        except Failure as why:
            step(f"FAILED: {why}")
            failed += 1
    if rows:
        print(f"\n{table(rows)}", flush=True)
        subprocess.call([*REPORT, *(f"{name}/records" for name in rows)], cwd=arguments.work)
        if arguments.table and not arguments.quick:
            rewrite_table(arguments.table, arguments.work)
    print(f"{len(rows)} passed, {failed} failed, {skipped} skipped")
    return int(failed > 0 or not rows)


if __name__ == "__main__":
    sys.exit(main())
