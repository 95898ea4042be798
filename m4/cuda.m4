# SHARDSIM_CHECK_CUDA
# -------------------
# Looks for nvcc, cudart, cuBLASLt, cuDNN 9 and NCCL, and never fails. Sets the conditional
# HAVE_CUDA, substitutes NVCC, NVCCFLAGS, CUDA_CFLAGS and CUDA_LIBS, and leaves "yes" or "no (why)"
# in the shell variable have_cuda. The worker's driver needs MPI, so set have_mpi first.
AC_DEFUN([SHARDSIM_CHECK_CUDA], [
AC_REQUIRE([AC_PROG_CC])
AC_ARG_WITH([cuda],
  [AS_HELP_STRING([--with-cuda=DIR],
    [build the CUDA worker with the toolkit in DIR (default: CUDA_HOME, then nvcc on PATH, then
     /usr/local/cuda); --without-cuda leaves it out])],
  [], [with_cuda=yes])
AC_ARG_VAR([CUDA_HOME], [the CUDA toolkit's folder])
AC_ARG_VAR([NVCC], [CUDA compiler])
AC_ARG_VAR([NVCCFLAGS], [CUDA compiler flags (default: -O2 -arch=sm_80, which includes PTX)])
: "${NVCCFLAGS=-O2 -arch=sm_80}"

have_cuda=yes
AS_CASE([$with_cuda],
  [no], [have_cuda="no (--without-cuda)"],
  [yes], [cuda_dir=$CUDA_HOME],
  [cuda_dir=$with_cuda])
AS_IF([test "$have_mpi" = no], [have_cuda="no (no Open MPI)"])
AS_IF([test "$have_cuda" = yes], [_SHARDSIM_FIND_CUDA])
_SHARDSIM_CUDA_LIBRARY([cudart], [cuda_runtime_api.h], [cudaGetLastError()])
_SHARDSIM_CUDA_LIBRARY([cublasLt], [cublasLt.h], [cublasLtGetStatusString(CUBLAS_STATUS_SUCCESS)])
_SHARDSIM_CUDA_LIBRARY([cudnn], [cudnn.h], [cudnnGetLastErrorString(0, 0)])
_SHARDSIM_CUDA_LIBRARY([nccl], [nccl.h], [ncclGetLastError(0)])
AS_IF([test "$have_cuda" = yes], [_SHARDSIM_TRY_NVCC])

AC_MSG_CHECKING([whether to build the CUDA worker])
AC_MSG_RESULT([$have_cuda])
AS_IF([test "$have_cuda" != yes], [CUDA_CFLAGS= CUDA_LIBS=])
AC_SUBST([CUDA_CFLAGS])
AC_SUBST([CUDA_LIBS])
AM_CONDITIONAL([HAVE_CUDA], [test "$have_cuda" = yes])
])

# Finds nvcc, in cuda_dir if that is set, and starts the flags from the toolkit around it. Debian's
# toolkit is in /usr, where the compiler looks anyway, and -isystem would disorder its own headers.
AC_DEFUN([_SHARDSIM_FIND_CUDA], [
AS_IF([test -n "$cuda_dir"],
  [cuda_path=$cuda_dir/bin],
  [cuda_path=$PATH$PATH_SEPARATOR/usr/local/cuda/bin])
AC_PATH_PROG([NVCC], [nvcc], [], [$cuda_path])
AS_IF([test -z "$NVCC"],
  [have_cuda="no (found no nvcc${cuda_dir:+ in $cuda_dir/bin})"],
  [test -z "$cuda_dir"],
  [cuda_dir=$(dirname "$(dirname "$(readlink -f "$NVCC")")")])
CUDA_CFLAGS=
CUDA_LIBS=
AS_IF([test "$have_cuda" = yes && test "$cuda_dir" != /usr], [
  cuda_libdir=$cuda_dir/lib64
  test -d "$cuda_libdir" || cuda_libdir=$cuda_dir/lib
  CUDA_CFLAGS="-isystem $cuda_dir/include"
  CUDA_LIBS="-L$cuda_libdir -Wl,-rpath,$cuda_libdir"])
])

# _SHARDSIM_CUDA_LIBRARY(LIBRARY, HEADER, CALL)
# Adds LIBRARY to CUDA_LIBS if CALL compiles and links, unless something was missing before.
AC_DEFUN([_SHARDSIM_CUDA_LIBRARY], [
AS_IF([test "$have_cuda" = yes], [
  AC_MSG_CHECKING([for $2 and -l$1])
  CUDA_LIBS="$CUDA_LIBS -l$1"
  cuda_saved_CPPFLAGS=$CPPFLAGS cuda_saved_LIBS=$LIBS
  CPPFLAGS="$CPPFLAGS $CUDA_CFLAGS" LIBS="$CUDA_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <$2>]], [[(void)$3;]])],
    [AC_MSG_RESULT([yes])],
    [AC_MSG_RESULT([no])
     have_cuda="no (cannot use $2 and -l$1)"])
  CPPFLAGS=$cuda_saved_CPPFLAGS LIBS=$cuda_saved_LIBS])
])

# nvcc refuses host compilers newer than it knows. Its objects need the C++ runtime.
AC_DEFUN([_SHARDSIM_TRY_NVCC], [
AC_MSG_CHECKING([whether a kernel from $NVCC links into a C program])
CUDA_LIBS="$CUDA_LIBS -lstdc++ -lm"
cuda_saved_LIBS=$LIBS
LIBS="conftest-cuda.$ac_objext $CUDA_LIBS $LIBS"
echo '__global__ void kernel() {} void start() { kernel<<<1, 1>>>(); }' >conftest-cuda.cu
cuda_links=no
AS_IF([$NVCC -std=c++17 -Xcompiler -fPIC $NVCCFLAGS -c conftest-cuda.cu >&AS_MESSAGE_LOG_FD 2>&1],
  [AC_LINK_IFELSE([AC_LANG_PROGRAM([], [])], [cuda_links=yes])])
rm -f conftest-cuda.*
LIBS=$cuda_saved_LIBS
AC_MSG_RESULT([$cuda_links])
test "$cuda_links" = yes || have_cuda="no ($NVCC does not work: see config.log)"
])
