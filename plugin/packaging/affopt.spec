%global gcc_version %(gcc -dumpfullversion)
%global gcc_plugindir %(realpath "$(gcc -print-file-name=plugin)")
%global settings prefix=%{_prefix} libdir=%{_libdir} rpmmacrodir=%{_prefix}/lib/rpm/macros.d

Name:           affopt
Version:        0.1.0
Release:        1%{?dist}
Summary:        GCC plugin that fuses loops and removes temporary buffers
License:        GPL-3.0-or-later
Source0:        affopt-%{version}.tar.gz

BuildRequires:  gcc-c++ gcc-plugin-devel gmp-devel isl-devel >= 0.24 make
Requires:       gcc = %{gcc_version}

%description
With -fplugin=affopt, GCC fuses loops, folds array strides, deletes temporary
arrays and moves local heap buffers to the stack, in C, C++ and Fortran.

%prep
%setup -q

%build
%{?set_build_flags}
%make_build CC=gcc CXX=g++

%install
%{?set_build_flags}
%make_install CC=gcc CXX=g++ %{settings} loaderdir=%{_libdir}
sed -i '1s|.*|#!%{_bindir}/python3|' %{buildroot}%{_bindir}/affopt-report
# RPM strips, and finds the dependencies of, executable files only.
find %{buildroot}%{_libdir}/affopt -name '*.so' -exec chmod +x {} +

%check
gcc -O2 -fplugin=./affopt.so -fopt-info-optimized -S -o /dev/null doc/example.c 2>&1 | grep affopt-

%files
%license LICENSE
%doc %{_datadir}/doc/affopt
%{_bindir}/affopt-report
%{_libdir}/affopt
%{_libdir}/affopt.so
%{gcc_plugindir}/affopt.so
%{_datadir}/affopt
%{_datadir}/cmake/Affopt
%{_prefix}/lib/rpm/macros.d/macros.affopt
%{_mandir}/man1/affopt-report.1*
%{_mandir}/man7/affopt.7*
