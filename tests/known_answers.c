/* Answers that are known beforehand: closed forms, published figures and other systems' output. */
#include "support.h"

int main(void)
{
    return run_suites((TestSuite[]){
        {"links", add_link_tests},
        {"engine", add_engine_tests},
        {"checker", add_checker_tests},
        {"pipeline", add_pipeline_tests},
        {"memory", add_memory_tests},
        {"sharding", add_sharding_tests},
        {"oracles", add_oracle_tests},
        {"parameters", add_parameter_tests},
        {0},
    });
}
