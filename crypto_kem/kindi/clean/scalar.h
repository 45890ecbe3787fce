/* Turns GCC's vectoriser off for the rest of the including file. It would emulate 64-bit
 * multiplication in SSE2 and move values between register files, which is slower than scalar code.
 */
#ifndef KINDI_SCALAR_H
#define KINDI_SCALAR_H

#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC optimize("no-tree-vectorize")
#endif

#endif
