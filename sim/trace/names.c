/* Names are matched in lower case and without underscores. The first row that fits wins. */
#include "trace/names.h"

#include <string.h>

typedef struct {
    const char *parts; /* between spaces; ^ stands for the start of the name */
    guint meaning;
} Rule;

static const Rule work_rules[] = {
    {"^nccl ^rccl ^msccl nccldevkernel ncclkernel ^gloo:", SIM_WORK_COMMUNICATION},
    {"memcpyhtod memcpydtoh memcpyhosttodevice memcpydevicetohost", SIM_WORK_HOST_COPY},
    {"flash fmha attention attn sdpa", SIM_KERNEL_ATTENTION},
    {"embedding", SIM_KERNEL_EMBEDDING},
    {"multitensor adam foreach sgd optimizer", SIM_KERNEL_OPTIMIZER},
    {"layernorm rmsnorm batchnorm groupnorm bnfw bnbw lnfwd lnbwd gammabeta", SIM_KERNEL_NORM},
    {"softmax crossentropy nllloss", SIM_KERNEL_SOFTMAX},
    {"gemm gemv nvjet xmma cutlass cublas matmul ^cijk convolution conv2d wgrad dgrad fprop "
     "splitkreduce scudnn winograd ^tritontem ::mm addmm bmm mmbackward ::linear",
     SIM_KERNEL_MATMUL},
    {"gelu silu relu swiglu dropout sigmoid tanh threshold", SIM_KERNEL_ACTIVATION},
    {NULL, SIM_KERNEL_POINTWISE},
};

static const Rule collective_rules[] = {
    {"allreduce", SIM_ALL_REDUCE},
    {"allgather", SIM_ALL_GATHER},
    {"reducescatter", SIM_REDUCE_SCATTER},
    {"alltoall", SIM_ALL_TO_ALL},
    {"broadcast", SIM_BROADCAST},
    {"reduce", SIM_REDUCE},
    {NULL, SIM_SENDRECV},
};

static const Rule type_rules[] = {
    {"complex list", 0},
    {"float8 byte char bool int8", 1},
    {"half float16 short int16", 2},
    {"double long int64 float64", 8},
    {"float int", 4},
    {NULL, 0},
};

static gboolean has_any(const char *text, const char *parts)
{
    gsize text_length = strlen(text);
    for (const char *part = parts; *part != '\0';) {
        gsize length = strcspn(part, " ");
        if (memmem(text, text_length, part, length) != NULL)
            return TRUE;
        part += length + (part[length] == ' ');
    }
    return FALSE;
}

static guint look_up(const Rule *rule, const char *name)
{
    g_autoptr(GString) plain = g_string_new("^");
    for (const char *at = name; *at != '\0'; at++) {
        if (*at != '_' && *at != ' ')
            g_string_append_c(plain, g_ascii_tolower(*at));
    }
    while (rule->parts != NULL && !has_any(plain->str, rule->parts))
        rule++;
    return rule->meaning;
}

const char *sim_work_name(guint work)
{
    if (sim_work_is_compute(work))
        return sim_kernel_family_names[work];
    return work == SIM_WORK_HOST_COPY ? "host copy" : "communication";
}

guint sim_work_of_name(const char *name)
{
    return look_up(work_rules, name);
}

SimCollective sim_collective_of_name(const char *name)
{
    return (SimCollective)look_up(collective_rules, name);
}

guint sim_type_bytes_of_name(const char *name)
{
    return look_up(type_rules, name);
}
