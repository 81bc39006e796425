"""The Debian source packages that are built, and how each is tested."""

from dataclasses import dataclass

DPKG_BUILD = "dpkg-buildpackage --build=any --no-sign"
CONFIGURE = (
    'eval "$(dpkg-buildflags --export=sh)" && autoreconf -fi && ./configure --disable-static'
)


@dataclass(frozen=True)
class Package:
    """Shell commands, run in the unpacked source. dpkg-buildpackage runs most packages' tests."""

    source: str
    build: str = DPKG_BUILD
    # Must succeed.
    tests: str = ""
    # Must print what it does with plain GCC.
    drivers: str = ""
    # Two builds must agree on these files.
    products: str = "../*.deb"


# Each pair is the number of a test program in ex/, and of its input.
MINPACK_DRIVERS = """
for pair in 15:21 16:21 17:22 18:22 19:22 20:23; do
    cp "ex/file${pair%:*}" driver.f && gfortran -w driver.f .libs/libminpack.a -o driver &&
        ./driver <"ex/file${pair#*:}" 2>/dev/null || exit
done
"""

# On standard error they list floating-point flags, which differ from run to run with plain GCC too.
LBFGSB_DRIVERS = """
for driver in build/lbfgsb-examples_driver?_??; do
    LD_LIBRARY_PATH=build "$driver" >driver.out 2>/dev/null &&
        grep -viE 'time|seconds' driver.out || exit
done
"""

PACKAGES = {
    # Its debian/rules ignores a failure of the tests.
    "zlib": Package("zlib", tests="make test"),
    "libvorbis": Package("libvorbis"),
    "minpack": Package("minpack", drivers=MINPACK_DRIVERS),
    "bzip2": Package("bzip2"),
    "cjson": Package("cjson"),
    "libyaml": Package("libyaml"),
    "kissfft": Package("kissfft"),
    "libsamplerate": Package("libsamplerate"),
    "tinyxml2": Package("tinyxml2"),
    "muparser": Package("muparser"),
    "lbfgsb": Package("lbfgsb", drivers=LBFGSB_DRIVERS),
    "liblbfgs": Package("liblbfgs", drivers="sample/sample"),
    "libsoxr": Package("libsoxr"),
    # Only the shared libraries of these two are built: their Debian packages take far longer.
    "leptonica": Package(
        "leptonlib",
        build=f"{CONFIGURE} && make -C src",
        tests="make -C prog check",
        products="src/.libs/*.so",
    ),
    "gsl": Package(
        "gsl",
        build=f"{CONFIGURE} && make",
        tests="make check",
        products=".libs/*.so",
    ),
}
