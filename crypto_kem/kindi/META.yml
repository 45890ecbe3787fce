name: KINDI
version: revised specification, in kembench's format
standing: not selected
standing_note: It left NIST's process after round 1.
warning: >-
  KINDI left NIST's process after round 1, misses its claimed failure rate, and has a reported error
  in its published proof. It should not protect data.
attacks: >-
  A preprint reports an error in its published proof of CCA security. This implementation checks all
  that a re-encryption would, and the specification's decapsulation does not.
licence: MIT
references: [NIST IR 8240, the abstract of arXiv 2607.18538]
checked: 2026-12-30
pke: true
audit_everything: true
path: "{family}"
sources: ["*.c", "{impl}/*.c", "{impl}/*.S"]
includes: ["{impl}"]
defines: ["KINDI_NAMESPACE={namespace}"]
macro_prefix: ""

# ML-KEM and SABER list the same names.
functions:
  matrix_vector:
    <<: &variables
      include: [randombytes.h, sampler.h]
      setup: |
        static poly a[KINDI_L][KINDI_L], s[2 * KINDI_L], b[KINDI_L];
        static ntt_operand operand;
        static ntt_secret secret[KINDI_L];
        static ntt_sum sum;
        static xof4 sampler;
        static uint8_t seed[KINDI_SEED_BYTES], bytes[KINDI_L * KINDI_POLY_BYTES];
        randombytes(seed, sizeof seed);
        randombytes(bytes, sizeof bytes);
        for (int i = 0; i < KINDI_L; i++) {
          unpack_secret(&s[i], bytes + i);
          for (int j = 0; j < KINDI_L; j++) unpack_centred(&a[i][j], bytes + KINDI_L * i + j);
        }
    covers: L × L matrix by a vector, with all transforms
    call: |
      for (int j = 0; j < KINDI_L; j++) ntt_prepare(&secret[j], &s[j]);
      for (int i = 0; i < KINDI_L; i++) {
        for (int j = 0; j < KINDI_L; j++) {
          ntt_transform(&operand, &a[i][j]);
          ntt_multiply_add(&sum, &operand, &secret[j]);
        }
        ntt_finish(&b[i], &sum);
      }
  sample_matrix:
    <<: *variables
    covers: L × L polynomials from a seed
    call: |
      sampler_start(&sampler, seed, KINDI_HASH_BYTES);
      for (int i = 0; i < KINDI_L * KINDI_L; i++) {
        sampler_read(&sampler, bytes, 1, KINDI_K);
        unpack_centred(&a[i / KINDI_L][i % KINDI_L], bytes);
      }
  sample_secret:
    <<: *variables
    covers: keygen's 2L polynomials from a seed
    call: |
      sampler_start(&sampler, seed, KINDI_SEED_BYTES);
      for (int i = 0; i < 2 * KINDI_L; i++) {
        sampler_read(&sampler, bytes, 1, KINDI_ETA);
        unpack_secret(&s[i], bytes);
      }
  pack:
    <<: *variables
    covers: the public key's L polynomials
    call: |
      for (int i = 0; i < KINDI_L; i++)
        pack(bytes + i * KINDI_KEY_POLY_BYTES, &a[0][i], KINDI_K - KINDI_T);
  unpack:
    <<: *variables
    covers: the public key's L polynomials
    call: |
      for (int i = 0; i < KINDI_L; i++)
        unpack(&b[i], bytes + i * KINDI_KEY_POLY_BYTES, KINDI_K - KINDI_T);

conformance: [{source: KINDI, files: "vectors/{set}.json"}]

implementations:
  clean:
    functions: &transforms
      ntt:
        <<: *variables
        covers: one polynomial of n coefficients, for exact products
        call: ntt_transform(&operand, &a[0][0]);
      inverse_ntt:
        <<: *variables
        covers: one polynomial of n coefficients, and a wipe
        call: ntt_finish(b, &sum);
  fft:
    default_on: [local, "*-linux", "ssh://*", "adb://*"] # A Cortex-M4 has no doubles.
    functions: *transforms
  small: {default_on: [cortex-m4]}
  avx2:
    kind: vectorised
    architecture: x86_64
    features: [avx2, bmi2, popcnt]
    functions: *transforms
  aarch64: {kind: vectorised, architecture: aarch64, features: [asimd], functions: *transforms}
  libkindi: {library: libkindi, path: "{family}/libkindi"}

sets:
  kindi-256-3-4-2:
    lattice: {n: 256, rank: 3, q: 16384, secret: uniform -4 3}
    failure: -192
    sizes: {pk: 1184, sk: 1248, ct: 1792, ss: 32}
    category: 3
    defines: [KINDI_SET=256342]
    kats:
      1: 6b345772427d0d5ccc78ef442c3340a87b4850f304d8244c8c828961e29b039e
      100: eb49f9d760627611bca1a9d1b2a6524ba37778db99bffe039e524fa0799bb85f
  kindi-512-2-2-2:
    lattice: {n: 512, rank: 2, q: 8192, secret: uniform -2 1}
    failure: -284
    sizes: {pk: 1456, sk: 1584, ct: 2496, ss: 48}
    category: 5
    defines: [KINDI_SET=512222]
    kats:
      1: 9cfa35ba0a3818d5ab98d433b9ea55c6a23742641bd31d3741f681c81ddbf18a
      100: acdccf7d572f1f5ad0464c75142951081e977f367bca94667e79117ae65b4eeb
  kindi-512-2-4-1:
    lattice: {n: 512, rank: 2, q: 16384, secret: uniform -4 3}
    failure: -165
    sizes: {pk: 1728, sk: 1856, ct: 2688, ss: 64}
    category: 5
    defines: [KINDI_SET=512241]
    kats:
      1: a7fde880bf2cd79fb9f9a6e8680c5d74108863eb7a6f8ede7a1a3e8d5f4c09f1
      100: f404a93b44a1fc57687ccc1515a2baae281ff1692a23ac78d2d6262f38bea640
  kindi-256-5-2-2:
    lattice: {n: 256, rank: 5, q: 16384, secret: uniform -2 1}
    failure: -216
    sizes: {pk: 1984, sk: 2112, ct: 2688, ss: 64}
    category: 5
    defines: [KINDI_SET=256522]
    kats:
      1: 4a623f23fe42432b931a7cc3f6e1c81c6c7f372e36ef1f980d237b0cd2d1a36e
      100: 643d710910c45b95403ace4101e1fa00288c3baa69155c08da0d6cd5710c531f
  kindi-512-3-2-1:
    lattice: {n: 512, rank: 3, q: 8192, secret: uniform -2 1}
    failure: -276
    sizes: {pk: 2368, sk: 2496, ct: 3328, ss: 64}
    category: 5
    defines: [KINDI_SET=512321]
    kats:
      1: 855f9f18fa0cce4ca26e64cd4a3a7c6b384830024484d199da4a473905dc809a
      100: db73b4373e064dff4feb2223153f871eb7e74843e55553a184f3055f67e9d6b9

literature:
  colour: "#8C510A"
  marker: "o"
  sets:
    kindi-256-3-4-2: KINDI-256-3-4-2
    kindi-512-2-2-2: KINDI-512-2-2-2
    kindi-512-2-4-1: KINDI-512-2-4-1
    kindi-256-5-2-2: KINDI-256-5-2-2
    kindi-512-3-2-1: KINDI-512-3-2-1
