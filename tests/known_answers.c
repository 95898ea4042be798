/* Answers that are known beforehand: closed forms, published figures and other systems' output. */
#include "support.h"

int main(void)
{
    return run_suites((TestSuite[]){
        {"kernels", add_kernel_tests},
        {"links", add_link_tests},
        {"placement", add_placement_tests},
        {"algorithms", add_algorithm_tests},
        {"engine", add_engine_tests},
        {"actors", add_actor_tests},
        {"fabrics", add_fabric_tests},
        {"neighbours", add_neighbour_tests},
        {"explanations", add_explanation_tests},
        {"faults", add_fault_tests},
        {"training", add_training_tests},
        {"checker", add_checker_tests},
        {"pipeline", add_pipeline_tests},
        {"memory", add_memory_tests},
        {"habits", add_habit_tests},
        {"fsdp", add_fsdp_tests},
        {"megatron memory", add_megatron_memory_tests},
        {"estimates", add_estimate_tests},
        {"sharding", add_sharding_tests},
        {"oracles", add_oracle_tests},
        {"order oracles", add_order_oracle_tests},
        {"bucket oracles", add_bucket_oracle_tests},
        {"dlrm", add_dlrm_tests},
        {"dlrm oracles", add_dlrm_oracle_tests},
        {"map oracles", add_map_oracle_tests},
        {"device maps", add_device_map_tests},
        {"experts", add_expert_tests},
        {"blocks", add_block_tests},
        {"context", add_context_tests},
        {"zero", add_zero_tests},
        {"stacks", add_stack_tests},
        {"offload", add_offload_tests},
        {"mesh oracles", add_mesh_oracle_tests},
        {"meshes", add_mesh_tests},
        {"parameters", add_parameter_tests},
        {0},
    });
}
