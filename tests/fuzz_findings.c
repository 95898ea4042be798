/* Inputs that tests/fuzz/run found to crash or hang a reader, cut down to their cause. */
#include "support.h"

#define JOB "run source/workloads/tiny-cpu.json "

/* The file f holds @text, with double quotes for single ones. */
static const struct {
    const char *words, *text, *message;
} findings[] = {
    {JOB "f --set no-such-key-in-any-format\xfc=1", "--bf16", "unknown key"},
    {"calibrate f -o f.xml",
     "# size count type redop root time algbw busbw #wrong\n22222222222222222222 1 float sum -1 1 "
     "1 1 0 1 1 1 0\n",
     "cut short at line 2"},
};

START_TEST(test_finding_is_refused)
{
    write_json("f", "%s", findings[_i].text);
    g_autoptr(Outcome) outcome = run_program("%s", findings[_i].words);
    assert_contains(outcome->err, findings[_i].message);
    ck_assert_int_eq(outcome->status, 2);
}
END_TEST

void add_fuzz_finding_tests(TCase *tests)
{
    add_table_test(tests, test_finding_is_refused, findings);
}
