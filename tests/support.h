/* What the suites share.
 *
 * A suite runs in a scratch folder, where "source" links to the source tree. `make check` names
 * that tree in SHARDSIM_SOURCE and the built program in SHARDSIM. Without them, start a test
 * program in a build folder that lies directly inside the tree. CK_RUN_SUITE picks one suite. */
#pragma once

#include <check.h>
#include <math.h>

#include "core/error.h"
#include "engine/engine.h"
#include "study/loading.h"

#define assert_close(actual, expected, relative)                                                   \
    ck_assert_double_eq_tol(actual, expected, fabs((double)(expected)) * (relative) + 1e-300)

#define assert_contains(text, part)                                                                \
    ck_assert_msg(strstr(text, part) != NULL, "\"%s\" is not in: %.900s", part, text)

#define assert_no_error(error) ck_assert_msg((error) == NULL, "%s", (error) ? (error)->message : "")

/* Runs @test once for each row of @table, with the row's index in _i. */
#define add_table_test(tests, test, table) tcase_add_loop_test(tests, test, 0, G_N_ELEMENTS(table))

typedef struct {
    const char *name; /* NULL ends a list */
    void (*add_tests)(TCase *tests);
} TestSuite;

/* Returns the exit status. */
int run_suites(const TestSuite *suites);

/* Plans @spec under the degrees and the runtime of @workload, on @layout unless that is NULL. */
SimSchedule *plan_spec(const SimWorkload *workload, const SimModelSpec *spec,
                       const SimLayout *layout);

void add_actor_tests(TCase *tests);
void add_fabric_tests(TCase *tests);
void add_neighbour_tests(TCase *tests);
void add_tuning_tests(TCase *tests);
void add_tower_tests(TCase *tests);
void add_denoiser_tests(TCase *tests);
void add_document_tests(TCase *tests);
void add_block_tests(TCase *tests);
void add_language_model_tests(TCase *tests);
void add_precision_tests(TCase *tests);
void add_optimizer_tests(TCase *tests);
void add_machine_tests(TCase *tests);
void add_calibration_tests(TCase *tests);
void add_chakra_export_tests(TCase *tests);
void add_chakra_import_tests(TCase *tests);
void add_checker_tests(TCase *tests);
void add_command_tests(TCase *tests);
void add_dlrm_tests(TCase *tests);
void add_dlrm_oracle_tests(TCase *tests);
void add_replayed_dlrm_tests(TCase *tests);
void add_device_map_tests(TCase *tests);
void add_map_oracle_tests(TCase *tests);
void add_replayed_map_tests(TCase *tests);
void add_engine_tests(TCase *tests);
void add_explanation_tests(TCase *tests);
void add_estimate_tests(TCase *tests);
void add_fault_tests(TCase *tests);
void add_training_tests(TCase *tests);
void add_finding_tests(TCase *tests);
void add_machine_picture_tests(TCase *tests);
void add_input_tests(TCase *tests);
void add_saved_file_tests(TCase *tests);
void add_limit_tests(TCase *tests);
void add_fuzz_finding_tests(TCase *tests);
void add_output_tests(TCase *tests);
void add_user_file_tests(TCase *tests);
void add_stream_tests(TCase *tests);
void add_kernel_tests(TCase *tests);
void add_kernel_command_tests(TCase *tests);
void add_measured_kernel_tests(TCase *tests);
void add_link_tests(TCase *tests);
void add_placement_tests(TCase *tests);
void add_algorithm_tests(TCase *tests);
void add_nccl_log_tests(TCase *tests);
void add_memory_tests(TCase *tests);
void add_fsdp_tests(TCase *tests);
void add_megatron_memory_tests(TCase *tests);
void add_warning_tests(TCase *tests);
void add_habit_tests(TCase *tests);
void add_oracle_tests(TCase *tests);
void add_order_oracle_tests(TCase *tests);
void add_bucket_oracle_tests(TCase *tests);
void add_expert_tests(TCase *tests);
void add_dispatch_tests(TCase *tests);
void add_expert_overlap_tests(TCase *tests);
void add_expert_load_tests(TCase *tests);
void add_host_work_tests(TCase *tests);
void add_stored_expert_tests(TCase *tests);
void add_context_tests(TCase *tests);
void add_zero_tests(TCase *tests);
void add_stack_tests(TCase *tests);
void add_stack_file_tests(TCase *tests);
void add_offload_tests(TCase *tests);
void add_mesh_oracle_tests(TCase *tests);
void add_mesh_tests(TCase *tests);
void add_parameter_tests(TCase *tests);
void add_pipeline_tests(TCase *tests);
void add_replayed_scheme_tests(TCase *tests);
void add_replayed_toy_tests(TCase *tests);
void add_profile_tests(TCase *tests);
void add_reader_tests(TCase *tests);
void add_script_tests(TCase *tests);
void add_search_tests(TCase *tests);
void add_remedy_tests(TCase *tests);
void add_rendering_tests(TCase *tests);
void add_sharding_tests(TCase *tests);
void add_sweep_tests(TCase *tests);
void add_similar_run_tests(TCase *tests);
void add_topology_file_tests(TCase *tests);
void add_trace_tests(TCase *tests);
void add_validate_tests(TCase *tests);

const char *source_folder(void);
const char *built_program(void);

void write_file(const char *path, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Single quotes in the text become double ones. */
void write_json(const char *path, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The caller frees the text. */
char *read_file(const char *path);

/* The member at the dotted @path, which must be there. */
const cJSON *json_at(const cJSON *root, const char *path);
double json_number(const cJSON *root, const char *path);
const char *json_text(const cJSON *root, const char *path);

/* The warnings and the notes of an answer, as one text. The caller frees it. */
char *json_remarks(const cJSON *answer);

/* These take words between spaces: KEY=VALUE as after --set, or else the name of a file. */
SimExperiment *try_experiment(const char *words, GError **error);
SimExperiment *load_experiment(const char *format, ...) G_GNUC_PRINTF(1, 2);
SimWorkload *load_workload(const char *format, ...) G_GNUC_PRINTF(1, 2);
SimPlatform *open_platform(guint n_devices, const char *format, ...) G_GNUC_PRINTF(2, 3);

SimTimeline *simulate(const SimExperiment *experiment, gboolean no_fold);

double time_collective_s(SimPlatform *platform, SimCollective collective, double size_bytes);

typedef struct {
    int status;
    char *out, *err;
} Outcome;

/* Runs the built program on words between spaces. It must exit, and not die of a signal. */
Outcome *run_program(const char *format, ...) G_GNUC_PRINTF(1, 2);
void outcome_free(Outcome *outcome);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Outcome, outcome_free)

/* The same with --json added. It must succeed and print one JSON value. */
cJSON *run_for_json(const char *format, ...) G_GNUC_PRINTF(1, 2);
