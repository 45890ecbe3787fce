name: NTRU+
version: KpqC, commit 3991b2a
standing: selected
package: kpqc
path: "{package}/vendor/NTRUplus/NTRU+{n}"
kat: "{package}/tests/kat/{set}.rsp"
# The scheme's fips202/fips202.h has the same include guard, so the common header replaces it.
common_symmetric: {flags: [-include, "{common}/include/fips202.h"]}
own_symmetric: {sources: [fips202/fips202.c], includes: [fips202]}
function_prefix: ""
macro_prefix: ""

accepted_findings:
  - function: baseinv
    kind: branch
    reason: It draws a key again if it has no inverse, and that candidate is never used.
  - function: crypto_kem_dec
    kind: branch
    reason: It checks the encoding of the secret key, which every valid key passes.

implementations:
  clean: {}

sets:
  ntruplus768: {category: 1, variables: {n: 768}, sizes: {pk: 1152, sk: 2336, ct: 1152, ss: 32}}
  ntruplus864: {category: 3, variables: {n: 864}, sizes: {pk: 1296, sk: 2624, ct: 1296, ss: 32}}
  ntruplus1152: {category: 5, variables: {n: 1152}, sizes: {pk: 1728, sk: 3488, ct: 1728, ss: 32}}

literature:
  colour: "#882255"
  marker: ">"
  sets:
    ntruplus768: NTRU+768
    ntruplus864: NTRU+864
    ntruplus1152: NTRU+1152
