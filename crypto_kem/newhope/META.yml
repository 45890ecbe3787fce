name: NewHope
version: NIST round 2
standing: not selected
package: pqcrypto-newhope
path: "{package}/pqclean/crypto_kem/{set}/{impl}"
upstream: "{package}/pqclean/crypto_kem/{set}/META.yml"

implementations:
  clean: {}

sets:
  newhope512cpa: {category: 1, security: CPA}
  newhope512cca: {category: 1}
  newhope1024cpa: {category: 5, security: CPA}
  newhope1024cca: {category: 5}

literature:
  colour: "#E69F00"
  marker: "<"
  sets:
    newhope512cpa: NewHope512-CPA
    newhope512cca: NewHope512-CCA
    newhope1024cpa: NewHope1024-CPA
    newhope1024cca: NewHope1024-CCA
