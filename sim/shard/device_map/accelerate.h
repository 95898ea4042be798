/* How accelerate and diffusers choose a device for each module. Only weights and buffers count.
 * @locations has an entry for each module of the tree, and gets one for each that is placed whole.
 */
#pragma once

#include "core/job/device_map.h"
#include "model/modules.h"

/* get_balanced_memory(): shrinks @budgets so that the model spreads over the GPUs. */
void sim_balance_budgets(const SimModuleTree *tree, SimBalancer balancer, gboolean spares_gpu_0,
                         SimBudgets *budgets);

/* infer_auto_device_map(): fills the GPUs in order, then the CPU, then the disk. */
void sim_fill_devices(const SimModuleTree *tree, const SimBudgets *budgets, gint *locations);

/* A pipeline's "balanced": assigns the root's children, whole. */
void sim_assign_components(const SimModuleTree *tree, const SimBudgets *budgets, gint *locations);
