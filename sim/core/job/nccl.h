/* What a GPU's collective library can do on its fabric. device.c has the meaning of each field.
 * With all of them 0, a collective is a plain ring at the links' rate. */
#pragma once

typedef enum {
    SIM_ALGORITHM_AUTO,
    SIM_ALGORITHM_RING,
    SIM_ALGORITHM_TREE,
    SIM_ALGORITHM_NVLS,      /* the NVSwitch reduces and multicasts */
    SIM_ALGORITHM_NVLS_TREE, /* the same in each domain, with trees between them */
} SimAlgorithm;

typedef enum {
    SIM_PROTOCOL_AUTO,
    SIM_PROTOCOL_SIMPLE, /* large chunks, each followed by a fence and a flag */
    SIM_PROTOCOL_LL128,  /* a flag in every 128 bytes */
    SIM_PROTOCOL_LL,     /* a flag in every 8 bytes */
} SimProtocol;

typedef enum {
    SIM_ALL_TO_ALL_DIRECT,
    SIM_ALL_TO_ALL_PXN, /* over NVLink to the GPU on the receiver's rail, then along that rail */
} SimAllToAll;

extern const char *const sim_algorithm_names[];
extern const char *const sim_protocol_names[];
extern const char *const sim_all_to_all_names[];

typedef struct {
    double tree_efficiency, nvls_efficiency, nvls_latency_s;
    double ll_efficiency, ll128_efficiency, step_latency_s, simple_trips;
    double chunk_latency_s, copy_bytes_per_s;
    double peer_latency_s, peer_bytes_per_s;
    double light_occupancy;
    SimAlgorithm algorithm;
    SimProtocol protocol;
    SimAllToAll all_to_all;
} SimNccl;
