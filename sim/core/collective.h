/* The kinds of collective. No GLib here: replay back ends are built without it. */
#pragma once

typedef enum {
    SIM_ALL_REDUCE,
    SIM_ALL_GATHER,
    SIM_REDUCE_SCATTER,
    SIM_ALL_TO_ALL,
    SIM_BROADCAST,
    SIM_REDUCE,
    SIM_SENDRECV, /* every member sends to the next */
    SIM_N_COLLECTIVES,
} SimCollective;
