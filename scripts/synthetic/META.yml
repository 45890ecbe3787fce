# Operations whose times have known distributions, for `check_timing.py synthetic`.
# FAST and SLOW are in units of 8,192 cycles: 60 of them take about 150 µs.
name: Synthetic
category: 1
security: CPA
path: "{family}"
includes: [../../bench]
function_prefix: ""
macro_prefix: ""
implementations:
  clean: {}
sets:
  synthetic-short-20: {defines: [FAST=12, SLOW=36, SLOW_PERCENT=20, RETRY_PERCENT=0]}
  synthetic-short-55: {defines: [FAST=12, SLOW=36, SLOW_PERCENT=55, RETRY_PERCENT=0]}
  synthetic-short-80: {defines: [FAST=12, SLOW=36, SLOW_PERCENT=80, RETRY_PERCENT=0]}
  synthetic-short-retries: {defines: [FAST=6, SLOW=0, SLOW_PERCENT=0, RETRY_PERCENT=70]}
  synthetic-long-20: {defines: [FAST=70, SLOW=140, SLOW_PERCENT=20, RETRY_PERCENT=0]}
  synthetic-long-55: {defines: [FAST=70, SLOW=140, SLOW_PERCENT=55, RETRY_PERCENT=0]}
  synthetic-long-80: {defines: [FAST=70, SLOW=140, SLOW_PERCENT=80, RETRY_PERCENT=0]}
  synthetic-long-retries: {defines: [FAST=70, SLOW=0, SLOW_PERCENT=0, RETRY_PERCENT=40]}
  synthetic-both-62: {defines: [FAST=12, SLOW=80, SLOW_PERCENT=62, RETRY_PERCENT=0]}
