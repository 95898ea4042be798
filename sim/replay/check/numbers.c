#include "replay/check/numbers.h"

#include <stdlib.h>
#include <string.h>

#include "replay/formulas.h"

/* The narrow floating-point types. */
typedef struct {
    int exponent_bits, mantissa_bits;
} Format;

static const Format formats[SIM_N_DTYPES] = {
    [SIM_FP16] = {5, 10}, [SIM_BF16] = {8, 7}, [SIM_FP8] = {4, 3}};

void *sim_host_allocate(int64_t count, size_t element_bytes)
{
    void *memory = calloc((size_t)count + 1, element_bytes);
    if (memory == NULL)
        sim_backend_fail(SIM_BACKEND_FAILED, "out of host memory");
    return memory;
}

/* What is too small for a normal number becomes zero. Nothing here is too large. */
static uint16_t narrow(Format format, float value)
{
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> 23 & 0xff) - 127 + (1 << (format.exponent_bits - 1)) - 1;
    if (exponent <= 0)
        return 0;
    uint32_t mantissa = (bits & 0x7fffff) >> (23 - format.mantissa_bits);
    return (uint16_t)(((bits >> 31) << format.exponent_bits | (uint32_t)exponent)
                          << format.mantissa_bits |
                      mantissa);
}

static float widen(Format format, uint32_t bits)
{
    uint32_t top_exponent = (1U << format.exponent_bits) - 1;
    uint32_t top_mantissa = (1U << format.mantissa_bits) - 1;
    uint32_t exponent = bits >> format.mantissa_bits & top_exponent;
    uint32_t mantissa = bits & top_mantissa;
    /* E4M3 has no infinities, and only its very last pattern is not a number. */
    if (exponent == top_exponent && (format.exponent_bits > 4 || mantissa == top_mantissa))
        return NAN;
    float magnitude = ldexpf((float)(exponent > 0 ? mantissa + top_mantissa + 1 : 2 * mantissa),
                             (int)exponent - (int)(top_exponent / 2) - format.mantissa_bits);
    return bits >> (format.exponent_bits + format.mantissa_bits) ? -magnitude : magnitude;
}

static void encode(SimDtype dtype, const float *values, int64_t count, void *bytes)
{
    for (int64_t i = 0; i < count; i++) {
        if (dtype == SIM_FP32)
            ((float *)bytes)[i] = values[i];
        else if (dtype == SIM_FP16 || dtype == SIM_BF16)
            ((uint16_t *)bytes)[i] = narrow(formats[dtype], values[i]);
        else
            ((uint8_t *)bytes)[i] =
                dtype == SIM_MASK ? values[i] > 0 : (uint8_t)narrow(formats[dtype], values[i]);
    }
}

void sim_array_write(SimArray array, int64_t first, int64_t count, const float *values)
{
    int64_t element_bytes = sim_dtype_bytes(array.dtype);
    void *bytes = sim_host_allocate(count, (size_t)element_bytes);
    encode(array.dtype, values, count, bytes);
    sim_backend.upload((char *)array.data + first * element_bytes, bytes, count * element_bytes);
    free(bytes);
}

void sim_array_read(SimArray array, int64_t first, int64_t count, float *values)
{
    int64_t element_bytes = sim_dtype_bytes(array.dtype);
    void *bytes = sim_host_allocate(count, (size_t)element_bytes);
    sim_backend.download(bytes, (const char *)array.data + first * element_bytes,
                         count * element_bytes);
    for (int64_t i = 0; i < count; i++) {
        uint32_t bits =
            element_bytes == 1 ? ((const uint8_t *)bytes)[i] : ((const uint16_t *)bytes)[i];
        values[i] = array.dtype == SIM_FP32   ? ((const float *)bytes)[i]
                    : array.dtype == SIM_MASK ? (float)bits
                                              : widen(formats[array.dtype], bits);
    }
    free(bytes);
}

/* One stretch is generated and uploaded again and again. Its length is prime, so no two rows of a
 * matrix come out alike. */
void sim_array_fill_random(SimArray array, int64_t count, uint32_t seed)
{
    const int64_t period = count < 1048573 ? count : 1048573;
    int64_t element_bytes = sim_dtype_bytes(array.dtype);
    float *values = sim_host_allocate(period, sizeof *values);
    void *bytes = sim_host_allocate(period, (size_t)element_bytes);
    for (int64_t i = 0; i < period; i++)
        values[i] =
            ((float)(sim_scramble(sim_scramble(seed + 1) + (uint32_t)i) >> 8) / (1 << 23) - 1) *
            1.7320508F;
    encode(array.dtype, values, period, bytes);
    for (int64_t first = 0; first < count; first += period)
        sim_backend.upload((char *)array.data + first * element_bytes, bytes,
                           (count - first < period ? count - first : period) * element_bytes);
    free(bytes);
    free(values);
}
