/* Packed documents, against closed forms. */
#include "toys.h"

#define LONG TOY_MODEL "seq=4096 kernels.attention=flash2 "

static const double seq = 4096;

static double triangle(double length)
{
    return length * (length + 1) / 2;
}

/* Four layers of width 256, forward and backward. */
static double saved_pairs(const char *job, const char *documents)
{
    g_autoptr(SimExperiment) whole = load_experiment(LONG "%s", job);
    g_autoptr(SimExperiment) packed = load_experiment(LONG "%s %s", job, documents);
    return (whole->model->step_flops - packed->model->step_flops) / (4 * 3 * 4 * 256);
}

START_TEST(test_attention_counts_only_the_pairs_within_a_document)
{
    assert_close(saved_pairs("global_batch=1", "documents.mean_length=512"),
                 triangle(seq) - 8 * triangle(512), 1e-9);
    ck_assert_double_eq(saved_pairs("global_batch=1", "documents.mean_length=5000"), 0);

    /* The second document is cut, and the third is the first again. */
    assert_close(saved_pairs("global_batch=2", "documents.lengths=[3000,2500]"),
                 2 * triangle(seq) - triangle(3000) - triangle(1096) - triangle(1404) -
                     triangle(2692),
                 1e-9);
}
END_TEST

/* Of the rank's first attention kernel. */
static double kernel_pairs(const SimExperiment *experiment, guint rank)
{
    SimCursor at = {.program = sim_schedule_program(experiment->schedule, rank)};
    while (sim_cursor_next(&at) && at.op->kernel.function != SIM_FUNCTION_ATTENTION)
        continue;
    ck_assert_ptr_nonnull(at.op);
    return sim_attention_pairs(at.op->kernel.attention.seq, at.op->kernel.attention.window);
}

START_TEST(test_each_replica_attends_to_its_own_documents)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        LONG "global_batch=2 parallel.dp=2 parallel.tp=2 documents.lengths=[2048,2048,4096]");
    for (guint rank = 0; rank < 4; rank++)
        assert_close(kernel_pairs(experiment, rank), rank < 2 ? 2 * triangle(2048) : triangle(seq),
                     1e-3);
}
END_TEST

START_TEST(test_a_mean_length_keeps_all_replicas_alike)
{
    g_autoptr(SimExperiment) experiment =
        load_experiment(LONG "global_batch=8 parallel.dp=8 documents.mean_length=1024");
    ck_assert_uint_eq(experiment->schedule->programs->len, 1);
    assert_close(kernel_pairs(experiment, 7), 4 * triangle(1024), 1e-3);
}
END_TEST

START_TEST(test_the_busiest_of_many_replicas_keeps_its_own_work)
{
    g_autoptr(SimExperiment) experiment = load_experiment(
        LONG "global_batch=64 parallel.dp=64 documents.lengths=[4096,331,1777,2903,59]");
    ck_assert_uint_le(experiment->schedule->programs->len, 16);
    ck_assert_double_eq(kernel_pairs(experiment, 0), triangle(seq));
    assert_close(kernel_pairs(experiment, 1), triangle(331) + triangle(1777) + triangle(1988), 0.1);
}
END_TEST

void add_document_tests(TCase *tests)
{
    tcase_add_test(tests, test_attention_counts_only_the_pairs_within_a_document);
    tcase_add_test(tests, test_each_replica_attends_to_its_own_documents);
    tcase_add_test(tests, test_a_mean_length_keeps_all_replicas_alike);
    tcase_add_test(tests, test_the_busiest_of_many_replicas_keeps_its_own_work);
}
