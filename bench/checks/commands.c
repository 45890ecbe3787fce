#include <string.h>

#include "core/functions.h"
#include "runner.h"

static const struct command checks[] = {
    {"info", command_info},         {"primitives", command_primitives},
    {"kat", command_kat},           {"check", command_check},
    {"faults", command_faults},     {"vectors", command_vectors},
    {"checksum", command_checksum}, {"encrypt", command_encrypt},
    {"outputs", command_outputs},   {"offer", command_offer},
    {"accept", command_accept},     {0},
};

static const struct command *find(const char *name, const struct command *command) {
    while (command->name != NULL && strcmp(name, command->name) != 0) {
        command++;
    }
    return command->name != NULL ? command : NULL;
}

const struct command *command_named(const char *name, const struct command *measuring) {
    const struct command *check = find(name, checks);
    if (check != NULL || option_number("protect", 0)) {
        functions_protect_registers();
    }
    return check != NULL ? check : find(name, measuring);
}
