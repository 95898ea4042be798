/* Built by tests/installed against the installed header and library. Prints the answer for the
 * workload whose text is its argument. */
#include <assert.h>
#include <locale.h>
#include <math.h>
#include <shardsim.h>
#include <stdio.h>
#include <string.h>

/* The library has a function of this name inside. */
int sim_simulate = 1;

static void expect_refusal(const ShardsimSources *sources, const char *part)
{
    ShardsimResult *result = shardsim_run(sources);
    assert(shardsim_status(result) == SHARDSIM_BAD_INPUT);
    assert(strstr(shardsim_error(result), part) != NULL);
    assert(shardsim_json(result) == NULL && isnan(shardsim_number(result, "step_s")));
    shardsim_free(result);
}

int main(int argc, char **argv)
{
    assert(argc == 2);
    (void)setlocale(LC_ALL, "");
    expect_refusal(NULL, "missing");
    expect_refusal(&(ShardsimSources){.json = "{"}, "the JSON text");
    expect_refusal(&(ShardsimSources){.files = (const char *[]){"absent.json", NULL}}, "absent");
    expect_refusal(&(ShardsimSources){.json = argv[1], .settings = (const char *[]){"sq=1", NULL}},
                   "sq");

    for (int i = 0; i < 2; i++) {
        ShardsimResult *result =
            shardsim_run(&(ShardsimSources){.json = argv[1], .platform = "dgx-b200"});
        assert(shardsim_status(result) == SHARDSIM_ANSWERED && shardsim_error(result) == NULL);
        assert(shardsim_number(result, "fits") == 1 && shardsim_number(result, "devices") == 256);
        assert(shardsim_number(result, "memory.peak_bytes") > 0);
        assert(isnan(shardsim_number(result, "memory")) && isnan(shardsim_number(result, "a.b")));
        assert(strstr(shardsim_json(result), shardsim_version()) != NULL);
        if (i == 1)
            puts(shardsim_json(result));
        shardsim_free(result);
    }
    shardsim_free(NULL);
    return 0;
}
