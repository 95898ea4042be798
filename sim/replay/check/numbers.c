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

static void encode(SimDtype dtype, void *bytes, int64_t index, float value)
{
    if (dtype == SIM_FP32)
        ((float *)bytes)[index] = value;
    else if (dtype == SIM_MASK)
        ((uint8_t *)bytes)[index] = value > 0;
    else if (dtype == SIM_FP8)
        ((uint8_t *)bytes)[index] = (uint8_t)narrow(formats[dtype], value);
    else
        ((uint16_t *)bytes)[index] = narrow(formats[dtype], value);
}

static float decode(SimDtype dtype, const void *bytes, int64_t index)
{
    if (dtype == SIM_FP32)
        return ((const float *)bytes)[index];
    uint32_t bits = sim_dtype_bytes(dtype) == 1 ? ((const uint8_t *)bytes)[index]
                                                : ((const uint16_t *)bytes)[index];
    return dtype == SIM_MASK ? (float)bits : widen(formats[dtype], bits);
}

void sim_array_write(SimArray array, int64_t first, int64_t count, const double *values)
{
    int64_t element_bytes = sim_dtype_bytes(array.dtype);
    void *bytes = sim_host_allocate(count, (size_t)element_bytes);
    for (int64_t i = 0; i < count; i++)
        encode(array.dtype, bytes, i, (float)values[i]);
    sim_backend_copy_now((char *)array.data + first * element_bytes, bytes, count * element_bytes);
    free(bytes);
}

void sim_array_read(SimArray array, int64_t first, int64_t count, double *values)
{
    int64_t element_bytes = sim_dtype_bytes(array.dtype);
    void *bytes = sim_host_allocate(count, (size_t)element_bytes);
    sim_backend_copy_now(bytes, (char *)array.data + first * element_bytes, count * element_bytes);
    for (int64_t i = 0; i < count; i++)
        values[i] = decode(array.dtype, bytes, i);
    free(bytes);
}

/* One slice is generated and uploaded again and again. Its length is prime, so no two rows of a
 * matrix come out alike. */
void sim_array_fill_random(SimArray array, int64_t count, uint32_t seed)
{
    const int64_t period = count < 1048573 ? count : 1048573;
    int64_t element_bytes = sim_dtype_bytes(array.dtype);
    void *bytes = sim_host_allocate(period, (size_t)element_bytes);
    for (int64_t i = 0; i < period; i++) {
        uint32_t random_24_bits = sim_scramble(sim_scramble(seed + 1) + (uint32_t)i) >> 8;
        encode(array.dtype, bytes, i, ((float)random_24_bits / (1 << 23) - 1) * sqrtf(3));
    }
    for (int64_t first = 0; first < count; first += period)
        sim_backend_copy_now((char *)array.data + first * element_bytes, bytes,
                             (count - first < period ? count - first : period) * element_bytes);
    free(bytes);
}
