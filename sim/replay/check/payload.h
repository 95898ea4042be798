/* Lays out a collective's buffers, and checks that messages arrive intact by sending known
 * patterns. */
#pragma once

#include "replay/backend.h"

typedef struct {
    void *group;
    int index, n_members;
    bool is_transfer;
    SimCollective collective; /* unless it is a transfer */
    bool is_in_place;
    int64_t size_bytes;
    SimDtype dtype;
} SimPayloadCase;

/* The device memory that sim_check_payload() needs. */
int64_t sim_payload_space_bytes(const SimPayloadCase *message);

/* Every member calls this. It overwrites @space and uses @stream and event 0. Returns the index of
 * the first element that this member received wrong, or -1. */
int64_t sim_check_payload(const SimPayloadCase *message, unsigned stream, void *space);

/* The payload of a collective whose larger side is at @whole. The smaller side is at @other, or is
 * the member's own part of @whole if that is NULL. */
SimPayload sim_collective_payload(SimCollective collective, SimPayload sizes, int index,
                                  int n_members, void *whole, void *other);

/* NCCL has no all-to-all in place, and a sendrecv would overwrite what it sends. */
bool sim_collective_works_in_place(SimCollective collective);

/* What is sent of @size_bytes: whole elements, and as many for each member if they are divided. */
int64_t sim_collective_payload_bytes(SimCollective collective, int64_t size_bytes, SimDtype dtype,
                                     int n_members);

/* The size of a collective's smaller side. */
int64_t sim_collective_part_bytes(SimCollective collective, int64_t size_bytes, int n_members);
