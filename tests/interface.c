/* What users type and what they get back. */
#include "support.h"

int main(void)
{
    return run_suites((TestSuite[]){
        {"input", add_input_tests},
        {"saved files", add_saved_file_tests},
        {"limits", add_limit_tests},
        {"fuzz findings", add_fuzz_finding_tests},
        {"outputs", add_output_tests},
        {"user files", add_user_file_tests},
        {"streams", add_stream_tests},
        {"readers", add_reader_tests},
        {"stack files", add_stack_file_tests},
        {"scripts", add_script_tests},
        {"commands", add_command_tests},
        {"warnings", add_warning_tests},
        {"findings", add_finding_tests},
        {"machine picture", add_machine_picture_tests},
        {"validate", add_validate_tests},
        {"similar runs", add_similar_run_tests},
        {"profiles", add_profile_tests},
        {"trace", add_trace_tests},
        {"sweeps", add_sweep_tests},
        {"searches", add_search_tests},
        {"remedies", add_remedy_tests},
        {"renderings", add_rendering_tests},
        {"chakra export", add_chakra_export_tests},
        {"chakra import", add_chakra_import_tests},
        {"kernel command", add_kernel_command_tests},
        {"nccl logs", add_nccl_log_tests},
        {"topology files", add_topology_file_tests},
        {"calibration", add_calibration_tests},
        {0},
    });
}
