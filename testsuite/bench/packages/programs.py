"""The outside programs that are timed: their files, how Debian compiles them, and their calls."""

from dataclasses import dataclass

HARDENED = "hardening=+all"


@dataclass(frozen=True)
class Program:
    """Paths are relative to the unpacked source, and {tree} in a flag is its place."""

    driver: str
    # The driver's name for each, and its size.
    calls: dict[str, int]
    source: str = ""
    # Makes the headers that the package's own build would.
    prepare: str = "true"
    # Globs. Those that the calls never reach are left out where that is easy, to build sooner.
    files: str = ""
    # Binary packages that hold only templates. Their code is compiled as a part of the driver.
    templates: tuple[str, ...] = ()
    # What debian/rules gives to dpkg-buildflags; None if the package's makefile ignores its flags.
    maintainer_options: str | None = ""
    flags: str = ""
    driver_flags: str = ""
    libraries: str = "-lm"
    # Calls whose geometric mean is given.
    mean_of: tuple[str, ...] = ()
    small_sizes: range = range(0)
    beside_openblas: bool = False


DGEMM = ("dgemm-NN", "dgemm-NT", "dgemm-TN", "dgemm-TT")
SEVEN_CALLS = (*DGEMM, "dsyrk-T", "dtrsm-T", "dgemv-T")
BLAS_CALLS = dict.fromkeys(
    [*DGEMM, "dsyrk-N", "dsyrk-T", "dtrsm-N", "dtrsm-T", "dtrmm", "dsymm", "dgemv-N", "dgemv-T"],
    600,
)
BLAS_ROUTINES = ("dgemm", "dsyrk", "dtrsm", "dtrmm", "dsymm", "dgemv", "xerbla")

PROGRAMS = {
    "blas": Program(
        "blas.c",
        BLAS_CALLS,
        source="lapack",
        files=" ".join(f"BLAS/SRC/{name}.f" for name in (*BLAS_ROUTINES, "lsame")),
        maintainer_options=HARDENED,
        flags="-frecursive",
        libraries="-lgfortran -lm",
        mean_of=SEVEN_CALLS,
        small_sizes=range(2, 17),
        beside_openblas=True,
    ),
    "gsl": Program(
        "cblas.c",
        BLAS_CALLS,
        source="gsl",
        prepare="cp gsl_*.h */gsl_*.h gsl && touch config.h",
        files=" ".join(f"cblas/{name}.c" for name in BLAS_ROUTINES),
        flags="-fexceptions -I{tree}",
        driver_flags="-I{tree}",
        mean_of=SEVEN_CALLS,
        small_sizes=range(2, 17),
    ),
    "tnt": Program("tnt.cpp", {"matmult": 500}, templates=("libtnt-dev",)),
    "jama": Program(
        "jama.cpp",
        {"lu": 500, "qr": 400, "cholesky": 600, "svd": 200, "eigen-symmetric": 250, "eigen": 150},
        templates=("libtnt-dev", "libjama-dev"),
    ),
    "darknet": Program(
        "darknet.c",
        {"tiny": 224},
        source="darknet",
        # Its makefile does not build this file either.
        prepare="rm src/compare.c",
        files="src/*.c",
        maintainer_options=None,
        flags="-Ofast -I{tree}/include",
        driver_flags='-I{tree}/include -DCFG_FILE="{tree}/cfg/tiny.cfg"',
        libraries="-lm -pthread",
    ),
    "speexdsp": Program(
        "speexdsp.c",
        {"echo-8khz": 1024, "echo-16khz": 4096},
        source="speexdsp",
        prepare="./configure",
        files="libspeexdsp/mdf.c libspeexdsp/fftwrap.c libspeexdsp/smallft.c",
        maintainer_options=HARDENED,
        flags="-fvisibility=hidden -DHAVE_CONFIG_H -I{tree} -I{tree}/include",
        driver_flags="-I{tree}/include",
    ),
    "minpack": Program(
        "minpack.c",
        {"lmder": 150, "hybrd": 300},
        source="minpack",
        files="*.f",
        driver_flags="-I{tree}",
    ),
    "fann": Program(
        "fann.c",
        {"run": 256, "train": 256},
        source="libfann",
        files="src/floatfann.c",
        maintainer_options=f"{HARDENED},-pie",
        flags="-I{tree}/src/include",
        driver_flags="-I{tree}/src/include",
    ),
    "optiminterp": Program(
        "optiminterp.c",
        {"interpolate": 20000},
        source="octave-optiminterp",
        files="src/optimal_interpolation.F90 src/optiminterp_wrapper.F90",
        flags="-fallow-argument-mismatch",
        libraries="-llapack -lgfortran -lm",
    ),
}
