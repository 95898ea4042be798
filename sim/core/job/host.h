/* What a device's host can do for it. No GLib here: replay back ends are built without it. */
#pragma once

/* Where a buffer lies. */
typedef enum { SIM_TIER_DEVICE, SIM_TIER_HOST, SIM_TIER_NVME, SIM_N_TIERS } SimTier;

/* Each does one thing at a time, and has a stream of its own. */
typedef enum {
    SIM_HOST_LINK_OUT, /* device to host */
    SIM_HOST_LINK_IN,
    SIM_HOST_NVME_WRITE,
    SIM_HOST_NVME_READ,
    SIM_HOST_CPU,
    SIM_N_HOST_RESOURCES,
} SimHostResource;
