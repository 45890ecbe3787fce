# The groups into which a profile's functions are summed. Each rule is a list of regular expressions
# with spaces between them, searched without regard to case.
#
# A cost goes to the innermost function on its stack that a rule matches: by `functions` in the
# order below, or else by `files`. So memcpy counts for whatever called it. The rest is `other`.
groups:
  hashing:
    functions: keccak f1600 shake sha3 sha2 sha512 sha384 aes xof ^hash _hash ^prf kdf
    files: fips202 keccak sha2 aes symmetric xof hash feat\.S
  sampling:
    functions: >
      sampl cbd noise rej_ uniform gen_?matrix gen_?secret random splitmix sort minmax fixed_weight
      gen_e$ hwt gaussian seedexpander
    files: sampl cbd noise sort generator_ randombytes hwt ^dg\.
  packing:
    functions: >
      pack compress to_?bytes from_?bytes to_?msg from_?msg 2bs bs2 ^encode ^decode$ _encode_
      _decode_ serial from_string to_string
    files: pack compress parsing crypto_(en|de)code
  arithmetic:
    functions: >
      ntt fft mul montgomery barrett reduce poly toom karatsuba inv matrix innerprod square ^gf_
      ^vec_ _mod ^mod\d
    files: >
      ntt poly mul reduce ^fq ^gf fft ^vec matrix benes ^bm\. synd root pk_gen transpose reed_
      crypto_core

# The Keccak-f[1600] functions whose calls are counted. The first rule that matches decides.
permutations:
  keccak_x4_permutations: times4_PermuteAll_24rounds$ (f1600|permute)_?(x4|4x)$
  keccak_x2_permutations: (f1600|permute)_?(x2|2x)$
  keccak_permutations: f1600_?(state)?permute$ keccak_?f_?(1600)?$ permute_24rounds$
