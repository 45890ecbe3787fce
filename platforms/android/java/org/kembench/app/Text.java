package org.kembench.app;

import java.util.Locale;

/** Bytes in hexadecimal, and times in microseconds. */
final class Text {
    private static final String DIGITS = "0123456789ABCDEF";

    private Text() {}

    static String hex(byte[] bytes) {
        StringBuilder text = new StringBuilder(2 * bytes.length);
        for (byte each : bytes) {
            text.append(DIGITS.charAt(each >> 4 & 15)).append(DIGITS.charAt(each & 15));
        }
        return text.toString();
    }

    static byte[] bytes(String hex) {
        byte[] bytes = new byte[hex.length() / 2];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte)Integer.parseInt(hex.substring(2 * i, 2 * i + 2), 16);
        }
        return bytes;
    }

    static String format(String pattern, Object... values) {
        return String.format(Locale.US, pattern, values);
    }

    static String microseconds(long nanoseconds) {
        return format("%,.2f µs", nanoseconds / 1e3);
    }
}
