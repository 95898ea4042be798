/* Linked into a worker, this makes rank 1 misbehave in its all-gathers, as FAULT says. It uses
 * MPI's profiling interface, so the worker itself is the real one. */
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_CALL_IN_A_STEP = 3 }; /* the calls before it check payloads */

int MPI_Allgather(const void *sendbuf, int sendcount, MPI_Datatype sendtype, void *recvbuf,
                  int recvcount, MPI_Datatype recvtype, MPI_Comm comm)
{
    static int n_calls;
    int rank = 0;
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const char *fault = rank == 1 ? getenv("FAULT") : NULL;
    if (fault == NULL)
        fault = "";

    if (++n_calls == FIRST_CALL_IN_A_STEP) {
        if (strcmp(fault, "kill") == 0)
            (void)raise(SIGKILL);
        if (strcmp(fault, "stop") == 0)
            (void)raise(SIGSTOP);
        while (strcmp(fault, "hang") == 0)
            pause();
    }
    int status = PMPI_Allgather(sendbuf, sendcount, sendtype, recvbuf, recvcount, recvtype, comm);
    if (strcmp(fault, "corrupt") == 0)
        ((unsigned char *)recvbuf)[17 * sizeof(float)] ^= 1;
    return status;
}
