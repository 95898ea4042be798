/* The CPU back end: one core for each rank, fp32 only, on OpenBLAS and MPI. */
#pragma once

#include "replay/backend.h"

/* kernels.c */
void cpu_launch(void *plan, const SimLaunch *launch);

/* bags.c */
void cpu_embedding_bag(const SimLaunch *launch);

/* attention.c */
void cpu_attention(const SimLaunch *launch);
void cpu_attention_close(void);

/* messages.c */
void cpu_messages_open(const SimBackendSetup *setup);
void cpu_messages_close(void);
void *cpu_connect(const SimGroupSetup *setup);
void cpu_collective(unsigned stream, SimCollective collective, const SimWire *wire);
void cpu_transfer(unsigned stream, const SimWire *wires, unsigned n_wires);
void cpu_copy(unsigned stream, void *to, const void *from, int64_t size_bytes);
void cpu_call_on_host(unsigned stream, void (*function)(void *), void *data);
void cpu_record(unsigned stream, unsigned event);
void cpu_wait(unsigned stream, unsigned event);
void cpu_synchronize(unsigned event);
double cpu_elapsed_s(unsigned from_event, unsigned to_event);
