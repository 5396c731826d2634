#include "core/math/normal.h"

#include <cerf.h>
#include <math.h>

static double log_density(double z)
{
    return -(z * z + KG_LOG_2PI) / 2;
}

/* Phi(z) / phi(z), for z <= 0. */
static double mills_ratio(double z)
{
    return sqrt(M_PI_2) * erfcx(-z * M_SQRT1_2);
}

typedef struct {
    double value, slope;
} tail;

static tail log_cdf(double z)
{
    if (z > 0) {
        const double beyond = erfc(z * M_SQRT1_2) / 2;
        return (tail){log1p(-beyond), exp(log_density(z)) / (1 - beyond)};
    }
    const double ratio = mills_ratio(z);
    return (tail){log_density(z) + log(ratio), 1 / ratio};
}

/* The band lies mostly below the mean: upper - mean <= mean - lower. */
static kg_score log_band_below(kg_moments y, double lower, double upper)
{
    const double a = (lower - y.mean) / y.sd, b = (upper - y.mean) / y.sd;
    const double width = (upper - lower) / y.sd;
    if (width * (1 + fabs(b)) < 1e-5) {
        /* Too narrow for a difference of two probabilities. */
        const double z = (a + b) / 2;
        return (kg_score){log_density(z) + log(fmax(width, 1e-300)), z / y.sd, (z * z - 1) / y.sd};
    }
    const tail high = log_cdf(b);
    if (width > 40)
        return (kg_score){high.value, -high.slope / y.sd, -high.slope * b / y.sd};
    const tail low = log_cdf(a);
    /* Far out, the squares in the two logs would cancel; their difference is known. */
    const double log_ratio =
        b < 0 ? width * (a + b) / 2 + log(high.slope / low.slope) : low.value - high.value;
    const double inside = -expm1(log_ratio);
    const double d_b = high.slope / inside, d_a = -low.slope * exp(log_ratio) / inside;
    return (kg_score){high.value + log(inside), -(d_a + d_b) / y.sd, -(d_a * a + d_b * b) / y.sd};
}

kg_score kg_log_probability(kg_moments y, double lower, double upper)
{
    if (isinf(lower) && isinf(upper))
        return (kg_score){0};
    if (upper - y.mean <= y.mean - lower)
        return log_band_below(y, lower, upper);
    kg_score mirrored = log_band_below((kg_moments){-y.mean, y.sd}, -upper, -lower);
    mirrored.d_mean = -mirrored.d_mean;
    return mirrored;
}

/* The shortfall is sd h(z), with h = z Phi + phi. Ament et al., "Unexpected improvements to
 * expected improvement", give the forms that keep its log finite. */
kg_score kg_log_shortfall(kg_moments y, double threshold)
{
    const double z = (threshold - y.mean) / y.sd;
    if (z > -1) {
        const double cdf = erfc(-z * M_SQRT1_2) / 2, density = exp(log_density(z));
        const double shortfall = y.sd * (z * cdf + density);
        return (kg_score){log(shortfall), -cdf / shortfall, density / shortfall};
    }
    const double ratio = mills_ratio(z), inverse2 = 1 / (z * z);
    const double h_over_density =
        z > -200 ? 1 + z * ratio : inverse2 * (1 - inverse2 * (3 - 15 * inverse2));
    const double scaled = y.sd * h_over_density;
    return (kg_score){log_density(z) + log(scaled), -ratio / scaled, 1 / scaled};
}

kg_moments kg_equivalent_result(kg_moments y, double lower, double upper)
{
    const kg_score chance = kg_log_probability(y, lower, upper);
    const double curvature = fmax(chance.d_mean * chance.d_mean - chance.d_sd / y.sd, 1e-100);
    return (kg_moments){y.mean + chance.d_mean / curvature,
                        sqrt(fmax(1 / curvature - y.sd * y.sd, 0))};
}
