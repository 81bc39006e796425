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

# A tone and a sweep, and a faint echo of them in noise, as raw 16-bit samples.
SOUNDS = """
perl -e 'print pack "s*", map { 6000 * sin($_ / 7) + 3000 * sin($_ * $_ / 9e3) } 1 .. 96000' >far.sw
perl -e 'srand 1; read STDIN, $raw, 192000;
    print pack "s*", map { $_ / 3 + rand 200 } (0) x 50, unpack "s*", $raw' <far.sw >near.sw
"""

SPEEXDSP_DRIVERS = f"""{SOUNDS}
set -eo pipefail
export LD_LIBRARY_PATH=libspeexdsp/.libs
for example in testecho testdenoise testresample; do
    gcc -w -Iinclude libspeexdsp/$example.c $LD_LIBRARY_PATH/libspeexdsp.so -lm -o $example
done
./testecho near.sw far.sw cleaned.sw
sha256sum cleaned.sw
./testdenoise <near.sw | sha256sum
./testresample <near.sw | sha256sum
"""

# The speech and the music codec.
OPUS_DRIVERS = f"""{SOUNDS}
set -e
for mode in 'voip 16000 1 16000' 'audio 48000 2 96000'; do
    ./opus_demo $mode near.sw decoded.sw 2>/dev/null
    sha256sum decoded.sw
done
"""

LAPACK_MAKE = """
eval "$(dpkg-buildflags --export=sh)" && cp -u INSTALL/make.inc.gfortran make.inc &&
    make FFLAGS="$FFLAGS -frecursive" LDFLAGS="$LDFLAGS" """

# Its test programs exit with 0 whatever they find, so their reports are compared, less the times.
# PATH keeps their units out of the plain build's list of commands.
LAPACK_DRIVERS = f"""
PATH=/usr/bin:/bin
ulimit -s unlimited && {LAPACK_MAKE} blas_testing lapack_testing >testing.log 2>&1 &&
    grep -viE 'time|seconds' BLAS/TESTING/*.out TESTING/*.out
"""

PACKAGES = {
    # Its debian/rules ignores a failure of the tests.
    "zlib": Package("zlib", tests="make test"),
    # In parallel, its makefile compiles a test twice at once, into one record file.
    "libvorbis": Package("libvorbis", build=f"{DPKG_BUILD} --jobs=1"),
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
    "speexdsp": Package("speexdsp", drivers=SPEEXDSP_DRIVERS),
    "opus": Package("opus", drivers=OPUS_DRIVERS),
    # Only the libraries of these three are built: their Debian packages take far longer.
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
    "lapack": Package(
        "lapack",
        build=f"{LAPACK_MAKE} blaslib lapacklib tmglib",
        drivers=LAPACK_DRIVERS,
        products="*.a",
    ),
}
