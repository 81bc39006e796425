"""Fetches packages with apt, their sources through a private list, and keeps them."""

import fcntl
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "affopt"
SOURCES = CACHE / "sources"
PROFILES = "nobiarch nodoc"


class Unavailable(Exception):
    """The package cannot be tried on this machine; the message says why."""


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Several checkouts may share the cache."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def demand(command: list[str], folder: Path) -> str:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        errors = [line for line in done.stderr.splitlines() if line.startswith("E:")]
        raise Unavailable(errors[0] if errors else done.stderr.strip())
    return done.stdout


def source_list() -> str:
    """The source twin of each main archive that this system takes its own packages from."""
    form = "deb-src $(REPO_URI) $(RELEASE) main"
    query = ["apt-get", "indextargets", "--no-release-info", "--format", form, "Component: main"]
    codename = demand(["sh", "-c", '. /etc/os-release; printf %s "$VERSION_CODENAME"'], SOURCES)
    lines = set(demand(query, SOURCES).splitlines())
    return "".join(f"{line}\n" for line in sorted(lines) if line.split()[2] == codename)


def apt_get(arguments: list[str], folder: Path) -> None:
    settings = {
        "Dir::Etc::SourceList": SOURCES / "sources.list",
        "Dir::Etc::SourceParts": os.devnull,
        "Dir::State::Lists": SOURCES / "lists",
        "Dir::Cache": SOURCES,
    }
    options = [f"-o{key}={value}" for key, value in settings.items()]
    demand(["apt-get", "-qq", *options, *arguments], folder)


def fetch(source: str) -> Path:
    """Returns the package's .dsc file."""
    folder = SOURCES / source
    with locked(SOURCES):
        if not (folder / "complete").exists():
            folder.mkdir(exist_ok=True)
            (SOURCES / "lists/partial").mkdir(parents=True, exist_ok=True)
            (SOURCES / "sources.list").write_text(source_list())
            apt_get(["update"], SOURCES)
            apt_get(["source", "--download-only", "--only-source", source], folder)
            (folder / "complete").touch()
    return max(folder.glob("*.dsc"), key=lambda dsc: dsc.stat().st_mtime)


def fetch_binary(package: str) -> Path:
    """Returns a folder with the package's files. Installing a BLAS would replace the system's."""
    folder = CACHE / "binaries" / package
    with locked(folder):
        if not (folder / "complete").exists():
            demand(["apt-get", "-qq", "download", package], folder)
            newest = max(folder.glob("*.deb"), key=lambda deb: deb.stat().st_mtime)
            demand(["dpkg-deb", "--extract", str(newest), "."], folder)
            (folder / "complete").touch()
    return folder


def install_build_dependencies(tree: Path) -> None:
    profiles = "-P" + PROFILES.replace(" ", ",")
    try:
        demand(["dpkg-checkbuilddeps", "-B", profiles], tree)
    except Unavailable as missing:
        print(f"    installing: {str(missing).rpartition(': ')[2]}", flush=True)
        apt = ["sudo"] * (os.getuid() != 0) + ["apt-get", "-qq", "--no-install-recommends"]
        subprocess.run([*apt, "update"], capture_output=True, check=False)
        demand([*apt, "build-dep", "--arch-only", profiles, "./"], tree)
