/* The traces for compare.h, from inside a QEMU that can load plugins. */
#include <stdlib.h>

#include "compare.h"

/* NOLINTBEGIN(performance-no-int-to-ptr): QEMU passes a callback's data as a pointer. */

/* The parts of QEMU's plugin interface that are used. Distributions do not ship its header. */
typedef void translated_fn(uint64_t plugin, void *block);
typedef void executed_fn(unsigned cpu, void *data);
typedef void accessed_fn(unsigned cpu, uint32_t access, uint64_t address, void *data);
enum { NO_REGISTERS = 0, LOADS_AND_STORES = 3 };
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, translated_fn *callback);
void qemu_plugin_register_vcpu_tb_exec_cb(void *block, executed_fn *callback, int flags,
                                          void *data);
void qemu_plugin_register_vcpu_mem_cb(void *instruction, accessed_fn *callback, int flags,
                                      int directions, void *data);
size_t qemu_plugin_tb_n_insns(const void *block);
uint64_t qemu_plugin_tb_vaddr(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
uint64_t qemu_plugin_insn_vaddr(const void *instruction);

#ifndef PLUGIN_VERSION
#define PLUGIN_VERSION 1 /* QEMU 9.0 and later need 2. */
#endif
int qemu_plugin_version = PLUGIN_VERSION;

struct block {
    uint64_t first, last;
};

static void on_block(unsigned cpu, void *data) {
    (void)cpu;
    const struct block *block = data;
    compare_block(block->first, block->last);
}

static void on_access(unsigned cpu, uint32_t access, uint64_t address, void *instruction) {
    (void)cpu, (void)access;
    compare_access((uintptr_t)instruction, address);
}

static void on_translation(uint64_t plugin, void *code) {
    (void)plugin;
    struct block *block = malloc(sizeof *block); /* It lasts as long as QEMU does. */
    if (block == NULL) {
        abort();
    }
    block->first = block->last = qemu_plugin_tb_vaddr(code);
    const bool is_marker = compare_is_start(block->first);
    for (size_t i = 0; !is_marker && i < qemu_plugin_tb_n_insns(code); i++) {
        void *instruction = qemu_plugin_tb_get_insn(code, i);
        block->last = qemu_plugin_insn_vaddr(instruction);
        qemu_plugin_register_vcpu_mem_cb(instruction, on_access, NO_REGISTERS, LOADS_AND_STORES,
                                         (void *)(uintptr_t)block->last);
    }
    qemu_plugin_register_vcpu_tb_exec_cb(code, on_block, NO_REGISTERS, block);
}

int qemu_plugin_install(uint64_t plugin, const void *information, int count, char **options) {
    (void)information;
    qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
    return count != MODES || !compare_start(options);
}

/* NOLINTEND(performance-no-int-to-ptr) */
