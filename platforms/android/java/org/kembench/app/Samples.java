package org.kembench.app;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;
import org.kembench.app.Exchange.Operation;

/** The timings of one entry, in blocks. A block holds one operation's calls in one round. */
final class Samples {
    private static final int MOST_CALLS = 32;
    private static final long ROUND_NANOSECONDS = 100_000_000;

    private static final class Block {
        int round;
        Operation operation;
        long[] inside;
        long[] fromJava;
        long cpuTime;
        long resident;
        int core;
    }

    final Entry entry;
    private final List<Block> blocks = new ArrayList<>();
    private Exchange[] exchanges;

    Samples(Entry entry) {
        this.entry = entry;
    }

    /** Every call has new inputs, and every exchange must agree. Round 0 only warms up. */
    void takeRound(int round) throws IOException {
        try {
            Kem kem = entry.seeded();
            if (exchanges == null) {
                long fitting = ROUND_NANOSECONDS / (new Exchange(kem).run() + 1);
                exchanges = new Exchange[(int)Math.max(1, Math.min(MOST_CALLS, fitting))];
                for (int i = 0; i < exchanges.length; i++) {
                    exchanges[i] = new Exchange(kem);
                }
            }
            exchanges[0].run();
            for (Operation operation : Operation.values()) {
                Block block = time(operation);
                block.round = round;
                blocks.add(block);
            }
            for (Exchange exchange : exchanges) {
                exchange.requireAgreement();
            }
        } catch (Kem.Mismatch mismatch) {
            entry.fail("mismatch", mismatch.getMessage());
        }
    }

    private Block time(Operation operation) throws Kem.Mismatch, IOException {
        Block block = new Block();
        block.operation = operation;
        block.inside = new long[exchanges.length];
        block.fromJava = new long[exchanges.length];
        long cpuBefore = Kem.cpuTime();
        for (int i = 0; i < exchanges.length; i++) {
            long start = System.nanoTime();
            block.inside[i] = exchanges[i].call(operation);
            block.fromJava[i] = System.nanoTime() - start;
        }
        block.cpuTime = Kem.cpuTime() - cpuBefore;
        block.core = Kem.core();
        block.resident = Phone.residentBytes();
        return block;
    }

    /** Keeps the rounds from 1 to `rounds`, which every entry has had, if it has not failed. */
    void keep(int rounds) {
        for (Block block : new ArrayList<>(blocks)) {
            if (block.round < 1 || block.round > rounds || !entry.hasPassed()) {
                blocks.remove(block);
            }
        }
    }

    private long median(Operation operation, boolean fromJava) {
        long[] all = new long[blocks.size() / Operation.values().length * exchanges.length];
        int count = 0;
        for (Block block : blocks) {
            if (block.operation == operation) {
                long[] times = fromJava ? block.fromJava : block.inside;
                System.arraycopy(times, 0, all, count, times.length);
                count += times.length;
            }
        }
        Arrays.sort(all);
        return (all[(count - 1) / 2] + all[count / 2]) / 2;
    }

    String medians() {
        StringBuilder text =
            new StringBuilder(Text.format("%-6s%14s%14s", "median", "native", "from Java"));
        for (Operation operation : Operation.values()) {
            text.append(Text.format("\n%-6s%14s%14s", name(operation),
                                    Text.microseconds(median(operation, false)),
                                    Text.microseconds(median(operation, true))));
        }
        return text.toString();
    }

    private static String name(Operation operation) {
        return operation.name().toLowerCase(Locale.US);
    }

    JSONObject toJson() throws JSONException {
        JSONArray all = new JSONArray();
        for (Block block : blocks) {
            all.put(new JSONObject()
                        .put("round", block.round)
                        .put("operation", name(block.operation))
                        .put("native_ns", new JSONArray(block.inside))
                        .put("java_ns", new JSONArray(block.fromJava))
                        .put("cpu_ns", block.cpuTime)
                        .put("resident_bytes", block.resident)
                        .put("core", block.core));
        }
        return entry.toJson().put("blocks", all);
    }
}
