/* The table of functions.h. This file is compiled once for each parameter set and back end. */
#include "functions.h"

#include "api.h"

const kindi_functions KINDI_NAME(functions) = {
    .keypair = KINDI_NAME(crypto_kem_keypair),
    .keypair_derand = KINDI_NAME(crypto_kem_keypair_derand),
    .enc = KINDI_NAME(crypto_kem_enc),
    .enc_derand = KINDI_NAME(crypto_kem_enc_derand),
    .dec = KINDI_NAME(crypto_kem_dec),
    .encrypt = KINDI_NAME(crypto_pke_encrypt),
    .encrypt_derand = KINDI_NAME(crypto_pke_encrypt_derand),
    .decrypt = KINDI_NAME(crypto_pke_decrypt),
};
