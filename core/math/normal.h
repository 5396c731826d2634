/* The standard normal distribution, in logs that stay accurate far into its tails. */
#ifndef KG_CORE_MATH_NORMAL_H
#define KG_CORE_MATH_NORMAL_H

#define KG_LOG_2PI 1.8378770664093454836
/* 95% of the distribution lies within this many deviations. */
#define KG_Z95 1.9599639845400542

typedef struct {
    double mean, sd;
} kg_moments;

/* A function of moments, with its derivatives. */
typedef struct {
    double value, d_mean, d_sd;
} kg_score;

/* For Y with the given moments, whose sd must be positive: */

/* log P(lower <= Y <= upper). Either limit may be infinite. */
kg_score kg_log_probability(kg_moments y, double lower, double upper);
/* log E[max(threshold - Y, 0)]. */
kg_score kg_log_shortfall(kg_moments y, double threshold);

/* A result, and its noise, that would move the moments as the news that Y is within the limits
 * does. This is a site of expectation propagation. */
kg_moments kg_equivalent_result(kg_moments y, double lower, double upper);

#endif
