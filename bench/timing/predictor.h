/* A branch predictor that has seen an input once runs it faster the next time: on Zen 4, by 7% in
 * Kyber's rejection sampling. In real use each key is new, so the predictor must forget the inputs
 * before they are timed. */
#ifndef KEMBENCH_PREDICTOR_H
#define KEMBENCH_PREDICTOR_H

#include <stdint.h>

/* Overwrite what the predictor has learnt, with branches that go either way at random. */
void predictor_flood(uint64_t seed);

#endif
