package org.kembench.app;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** One implementation that the app was built with, and what its checks showed on this phone. */
final class Entry {
    private static final int MOST_ROUND_TRIPS = 1000;
    private static final int LEAST_ROUND_TRIPS = 10;
    private static final long ROUND_TRIP_NANOSECONDS = 500_000_000;
    private static final SecureRandom SEEDS = new SecureRandom();

    final String title;
    private final JSONObject description;
    private Kem kem;
    private int katRecords;
    private int roundTrips;
    /** As in a results folder, or null if it was not checked. */
    private volatile String status;
    private String detail = "";

    Entry(JSONObject description) throws JSONException {
        this.description = description;
        title = description.getString("title");
    }

    boolean isChecked() {
        return status != null;
    }

    boolean hasPassed() {
        return "ok".equals(status);
    }

    /** Its library, with a new seed. */
    Kem seeded() {
        kem.seed(SEEDS.nextLong());
        return kem;
    }

    void fail(String newStatus, String why) {
        detail = why;
        status = newStatus;
    }

    /** A fault that was seen once stands, since it may show only now and then. */
    void check() throws JSONException, NoSuchAlgorithmException {
        if (isChecked() && !hasPassed()) {
            return;
        }
        try {
            kem = Kem.load(description.getString("library"));
            if (matchesKat()) {
                makeRoundTrips();
                status = "ok";
            } else {
                fail("kat-failed", "the SHA-256 of its KAT records is wrong");
            }
        } catch (Kem.Mismatch mismatch) {
            fail("mismatch", mismatch.getMessage());
        } catch (UnsatisfiedLinkError error) {
            fail("error", "its library did not load: " + error.getMessage());
        }
    }

    /** The records are hashed in the form that `kembench kat` prints. */
    private boolean matchesKat() throws JSONException, NoSuchAlgorithmException, Kem.Mismatch {
        JSONArray seeds = description.getJSONArray("seeds");
        MessageDigest hash = MessageDigest.getInstance("SHA-256");
        Exchange exchange = new Exchange(kem);
        for (int i = 0; i < seeds.length(); i++) {
            byte[] seed = Text.bytes(seeds.getString(i));
            kem.seedForKat(description.getString("generator"), seed);
            exchange.run();
            String record = Text.format(
                "%scount = %d\nseed = %s\npk = %s\nsk = %s\nct = %s\nss = %s\n", i > 0 ? "\n" : "",
                i, Text.hex(seed), Text.hex(exchange.publicKey), Text.hex(exchange.secretKey),
                Text.hex(exchange.ciphertext), Text.hex(exchange.sent));
            hash.update(record.getBytes(StandardCharsets.US_ASCII));
        }
        boolean matches = Text.hex(hash.digest()).equalsIgnoreCase(description.getString("sha256"));
        katRecords = matches && description.getBoolean("has_kat") ? seeds.length() : 0;
        return matches;
    }

    private void makeRoundTrips() throws Kem.Mismatch {
        Exchange exchange = new Exchange(seeded());
        long start = System.nanoTime();
        roundTrips = 0;
        while (
            roundTrips < LEAST_ROUND_TRIPS ||
            (roundTrips < MOST_ROUND_TRIPS && System.nanoTime() - start < ROUND_TRIP_NANOSECONDS)) {
            exchange.run();
            roundTrips++;
        }
    }

    String verdict() {
        if (!hasPassed()) {
            return "Failed: " + detail + ".";
        }
        if (katRecords == 0) {
            return Text.format("Passed %,d round trips. No KAT came with it.", roundTrips);
        }
        return Text.format("Passed %,d KAT record(s) and %,d round trips.", katRecords, roundTrips);
    }

    /** Makes one exchange, and describes it. */
    String exchange() {
        Exchange exchange = new Exchange(seeded());
        try {
            long start = System.nanoTime();
            long inside = exchange.run();
            long fromJava = System.nanoTime() - start;
            return Text.format("Public key %,d bytes, secret key %,d, ciphertext %,d.\n"
                                   + "Shared secret %s\nOne exchange took %s, or %s from Java.",
                               kem.publicKeyBytes, kem.secretKeyBytes, kem.ciphertextBytes,
                               Text.hex(exchange.sent), Text.microseconds(inside),
                               Text.microseconds(fromJava));
        } catch (Kem.Mismatch mismatch) {
            fail("mismatch", mismatch.getMessage());
            return verdict();
        }
    }

    JSONObject toJson() throws JSONException {
        JSONObject sizes = new JSONObject();
        if (kem != null) {
            sizes.put("pk", kem.publicKeyBytes).put("sk", kem.secretKeyBytes);
            sizes.put("ct", kem.ciphertextBytes).put("ss", kem.sharedSecretBytes);
        }
        return new JSONObject()
            .put("entry", description.getInt("entry"))
            .put("status", status)
            .put("detail", detail)
            .put("kat_records", katRecords)
            .put("round_trips", roundTrips)
            .put("sizes", sizes);
    }
}
