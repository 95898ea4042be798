#include "platform/fabric/spec.h"

void sim_resize_nodes(SimMachineSpec *spec, gint64 node_devices)
{
    spec->nics.bytes_per_s *= (double)node_devices / (double)spec->node_devices;
    spec->node_nics = MAX(spec->node_nics * node_devices / spec->node_devices, 1);
    spec->domain_devices = MAX(spec->domain_devices * node_devices / spec->node_devices, 1);
    spec->node_devices = node_devices;
}
