# The only package with the portable `vec` code holds SUPERCOP's release of 2019-12-21. Its keys and
# ciphertexts differ from round 4's, so its sets have names of their own.
name: Classic McEliece (round 2)
version: NIST round 2, of 2019-12-21
standing: not selected
package: pqcrypto-saber
path: "{package}/pqclean/crypto_kem/{set}/{impl}"
upstream: "{package}/pqclean/crypto_kem/{set}/META.yml"
includes: ["{package}/pqclean/common"]

implementations:
  vec: {}
  avx: {kind: vectorised, architecture: x86_64, features: [avx2]}

sets:
  mceliece348864-round2: {category: 1, variables: {set: mceliece348864}}
  mceliece348864f-round2: {category: 1, variables: {set: mceliece348864f}}
  mceliece460896-round2: {category: 3, variables: {set: mceliece460896}}
  mceliece460896f-round2: {category: 3, variables: {set: mceliece460896f}}
  mceliece6688128-round2: {category: 5, variables: {set: mceliece6688128}}
  mceliece6688128f-round2: {category: 5, variables: {set: mceliece6688128f}}
  mceliece6960119-round2: {category: 5, variables: {set: mceliece6960119}}
  mceliece6960119f-round2: {category: 5, variables: {set: mceliece6960119f}}
  mceliece8192128-round2: {category: 5, variables: {set: mceliece8192128}}
  mceliece8192128f-round2: {category: 5, variables: {set: mceliece8192128f}}

literature:
  sets:
    mceliece348864-round2: Classic McEliece 348864 (round 2)
    mceliece348864f-round2: Classic McEliece 348864f (round 2)
    mceliece460896-round2: Classic McEliece 460896 (round 2)
    mceliece460896f-round2: Classic McEliece 460896f (round 2)
    mceliece6688128-round2: Classic McEliece 6688128 (round 2)
    mceliece6688128f-round2: Classic McEliece 6688128f (round 2)
    mceliece6960119-round2: Classic McEliece 6960119 (round 2)
    mceliece6960119f-round2: Classic McEliece 6960119f (round 2)
    mceliece8192128-round2: Classic McEliece 8192128 (round 2)
    mceliece8192128f-round2: Classic McEliece 8192128f (round 2)
