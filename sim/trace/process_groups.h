/* Process groups as trace files state them: their ranks, and the group of each slot. */
#pragma once

#include "core/io/json.h"
#include "core/schedule.h"

/* {"first": 3, "axes": [[2, 1], [4, 16]]} stands for 3 + i + 16 j with i < 2 and j < 4, the first
 * axis running fastest. NULL if the ranks of @members are no such thing. */
cJSON *sim_lattice_describe(const SimMember *members, guint n_members);

/* The ranks of a lattice or of a plain list, as guint. NULL if it is not valid. */
GArray *sim_group_read_ranks(const cJSON *members);

/* The kernels of DeepEP or HybridEP that carry a group's all-to-alls. NULL if NCCL does. */
cJSON *sim_exchange_describe(const SimTokenExchange *exchange);

/* The reverse. FALSE if @described is there and is not valid. */
gboolean sim_exchange_read(const cJSON *described, SimTokenExchange *exchange);

/* The communicator of a slot, and the slot's index among its members. */
typedef struct {
    guint communicator, index;
} SimMembership;

/* For each rank, an array of SimMembership by slot. */
GPtrArray *sim_list_memberships(const SimSchedule *schedule);
