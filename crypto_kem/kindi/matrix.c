#include "matrix.h"

#include "debug.h"
#include "sampler.h"

static void draw_entry(uint8_t *out, matrix_reader *reader, size_t i, size_t j) {
    ASSERT(reader->drawn <= KINDI_L * i + j);
    if (reader->drawn == 0) {
        sampler_start(&reader->sampler, reader->mu, KINDI_HASH_BYTES);
    }
    for (; reader->drawn <= KINDI_L * i + j; reader->drawn++) {
        sampler_read(&reader->sampler, out, 1, KINDI_K);
    }
}

const ntt_operand *matrix_entry(matrix_reader *reader, size_t i, size_t j, workspace *work) {
    const uint8_t *packed = work->packed;
    if (reader->loaded == NULL) {
        draw_entry(work->packed, reader, i, j);
    } else {
#if defined(KINDI_LOADS_PACKED)
        packed = reader->loaded->entries[i][j];
#else
        return &reader->loaded->entries[i][j];
#endif
    }
    packed_transform(&work->transformed, packed);
    return &work->transformed;
}

void matrix_load(matrix *out, const uint8_t *mu) {
    matrix_reader reader;
    matrix_start(&reader, mu, NULL);
    for (size_t i = 0; i < KINDI_L; i++) {
        for (size_t j = 0; j < KINDI_L; j++) {
            uint8_t *entry = (uint8_t *)&out->entries[i][j];
            draw_entry(entry, &reader, i, j);
#if !defined(KINDI_LOADS_PACKED)
            packed_transform(&out->entries[i][j], entry);
#endif
        }
    }
}
