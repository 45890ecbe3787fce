name: X25519
version: RFC 7748
standing: standardised
security: CPA
path: "{family}"
libraries: [libcrypto]
outside_common_code: true
function_prefix: ""
macro_prefix: ""
notes:
  - >-
    A classical baseline, with no post-quantum security: ephemeral Diffie-Hellman through the
    installed OpenSSL, whose code is a shared library.
  - No upstream KAT exists in NIST's format.

implementations:
  openssl: {kind: library}

sets:
  x25519: {sizes: {pk: 32, sk: 32, ct: 32, ss: 32}}

literature:
  colour: "#777777"
  marker: "8"
  sets:
    x25519: X25519
