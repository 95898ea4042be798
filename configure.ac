AC_INIT([shardsim], [0.1.0])
AC_CONFIG_SRCDIR([sim/cli/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_ARG_ENABLE([sanitizers],
  [AS_HELP_STRING([--enable-sanitizers], [build with AddressSanitizer and UBSan])])
AS_IF([test "$enable_sanitizers" = yes], [
  sanitizers="-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all"
  CFLAGS="${CFLAGS--O1 -g1} $sanitizers"
  CXXFLAGS="${CXXFLAGS--O1 -g1} $sanitizers"
])

AC_PROG_CC
AC_PROG_CXX
AC_USE_SYSTEM_EXTENSIONS
AM_PROG_AR
AC_PROG_RANLIB
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"], [AC_MSG_ERROR([no objcopy; install binutils.])])
AC_SEARCH_LIBS([cbrt], [m])
AC_CHECK_FUNCS([closefrom], [], [AC_MSG_ERROR([no closefrom(); it needs glibc 2.34 or later.])])

PKG_CHECK_MODULES([DEPS],
  [glib-2.0 >= 2.68 libcjson yajl yaml-0.1 tomlplusplus icu-i18n nlopt libprotobuf-c zlib simgrid >= 3.32], [],
  [AC_MSG_ERROR([$DEPS_PKG_ERRORS
./bootstrap installs what is missing on Debian and Ubuntu.])])
AC_CHECK_LIB([csv], [csv_parse], [DEPS_LIBS="$DEPS_LIBS -lcsv"],
  [AC_MSG_ERROR([no libcsv; ./bootstrap installs it on Debian and Ubuntu.])])
AC_CHECK_PROGS([PROTOC], [protoc-c protoc])
AS_IF([test -z "$PROTOC"],
  [AC_MSG_ERROR([no protobuf-c compiler; ./bootstrap installs it on Debian and Ubuntu.])])
PKG_CHECK_MODULES([CHECK], [check], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

# Replay workers. They need no SimGrid, and simulation needs none of this.
PKG_CHECK_MODULES([WORKER], [glib-2.0 libcjson yajl icu-i18n zlib ompi-c],
  [have_mpi=yes], [have_mpi=no])
PKG_CHECK_MODULES([BLAS], [openblas], [have_blas=$have_mpi], [have_blas=no])
AM_CONDITIONAL([HAVE_MPI], [test "$have_mpi" = yes])
AM_CONDITIONAL([HAVE_BLAS], [test "$have_blas" = yes])
AS_IF([test "$have_blas" = no], [AC_MSG_WARN([no Open MPI or no OpenBLAS: there will be no CPU replay])])

SHARDSIM_CHECK_CUDA

# Other people's headers are not held to our warnings.
DEPS_CFLAGS=$(echo " $DEPS_CFLAGS $WORKER_CFLAGS $BLAS_CFLAGS" | sed 's/ -I/ -isystem /g')

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [make warnings errors])])
WARNINGS="-Wall -Wextra"
AS_IF([test "$enable_werror" = yes], [WARNINGS="$WARNINGS -Werror"])
AC_SUBST([WARNINGS])

# Programs find the shared library under any prefix, without LD_LIBRARY_PATH.
AS_IF([test "$prefix" != /usr], [PC_RPATH='-Wl,-rpath,${libdir}'])
AC_SUBST([PC_RPATH])

AC_CONFIG_FILES([Makefile sim/api/shardsim.pc])
AC_OUTPUT
