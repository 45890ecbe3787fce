/* Matrix(mu) of docs/kindi.md, in the NTT domain: one entry at a time, or whole for a loaded key.
 */
#ifndef KINDI_MATRIX_H
#define KINDI_MATRIX_H

#include "backend.h"
#include "packed.h"

#define matrix_entry KINDI_NAME(matrix_entry)
#define matrix_load KINDI_NAME(matrix_load)

typedef struct {
#if defined(KINDI_LOADS_PACKED)
    uint8_t entries[KINDI_L][KINDI_L][KINDI_POLY_BYTES];
#else
    ntt_operand entries[KINDI_L][KINDI_L];
#endif
} matrix;

typedef struct {
    xof4 sampler;
    const matrix *loaded;
    const uint8_t *mu;
    size_t drawn; /* entries that the sampler has given */
} matrix_reader;

/* Starts to read Matrix(mu). `loaded` is that matrix, or null to sample it. */
KINDI_INLINE void matrix_start(matrix_reader *reader, const uint8_t *mu, const matrix *loaded) {
    reader->loaded = loaded;
    reader->mu = mu;
    reader->drawn = 0;
}

/* The transform of A[i][j], which may lie in `work`. Entries must be read in the order in which
 * they are sampled, and any may be left out. */
const ntt_operand *matrix_entry(matrix_reader *reader, size_t i, size_t j, workspace *work);

void matrix_load(matrix *out, const uint8_t *mu);

#endif
