/* The probes: code of known length, whose time tells the core's frequency and whether anything else
 * is using the core. */
#ifndef KEMBENCH_PROBE_H
#define KEMBENCH_PROBE_H

#include <stdint.h>

/* The lengths at scale 1. scripts/kembench/measure/time/counters.py has the same values. */
enum { LATENCY_PROBE_CYCLES = 8192, THROUGHPUT_PROBE_ADDS = 32768, SYNTHETIC_CYCLES = 96000 };

/* One chain of dependent adds and xors between registers: one cycle each. */
void probe_latency(uint64_t scale);

/* Eight independent chains of adds: as fast as the core's width allows. */
void probe_throughput(uint64_t scale);

/* A chain of other one-cycle instructions, to check the whole method against. */
void probe_synthetic(void);

#endif
