package org.kembench.app;

import android.content.Context;
import java.io.IOException;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.TimeZone;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** Times some entries in rounds, in each of which they take turns in a new order. */
final class Measurement {
    /** Told of each step before it is taken. It returns false to cancel. */
    interface Progress {
        boolean goOn(int done, int total);
    }

    static final int ROUNDS = 30;
    private static final int FORMAT_VERSION = 1;

    final List<Samples> all = new ArrayList<>();
    private final Context context;
    private final JSONArray conditions = new JSONArray();
    private final String started = now();
    private int rounds;

    /** Those that have failed their checks are recorded, and are not timed. */
    Measurement(Context context, List<Entry> entries) {
        this.context = context;
        for (Entry entry : entries) {
            all.add(new Samples(entry));
        }
    }

    /** Returns how many rounds were finished. */
    int run(Progress progress) throws IOException, JSONException {
        conditions.put(Phone.conditions(context));
        for (int round = 0; round <= ROUNDS && takeRound(round, progress); round++) {
            conditions.put(Phone.conditions(context));
            rounds = round;
        }
        for (Samples samples : all) {
            samples.keep(rounds);
        }
        return rounds;
    }

    /**
     * A round in which the app was cancelled is dropped whole, since it may have left the screen.
     */
    private boolean takeRound(int round, Progress progress) throws IOException {
        List<Samples> order = new ArrayList<>(all);
        Collections.shuffle(order);
        int done = round * order.size();
        int total = (ROUNDS + 1) * order.size();
        for (Samples samples : order) {
            if (!progress.goOn(done++, total)) {
                return false;
            }
            if (samples.entry.hasPassed()) {
                samples.takeRound(round);
            }
        }
        return progress.goOn(done, total);
    }

    /** The file that `kembench report` opens. `built` describes the build, as a run.json does. */
    JSONObject toJson(JSONObject built) throws JSONException {
        JSONArray entries = new JSONArray();
        for (Samples samples : all) {
            entries.put(samples.toJson());
        }
        return new JSONObject()
            .put("app_format_version", FORMAT_VERSION)
            .put("started", started)
            .put("finished", now())
            .put("cancelled", rounds < ROUNDS)
            .put("phone", Phone.describe())
            .put("conditions", conditions)
            .put("built", built)
            .put("entries", entries);
    }

    private static String now() {
        SimpleDateFormat format = new SimpleDateFormat("yyyy-MM-dd'T'HH:mm:ss'+00:00'", Locale.US);
        format.setTimeZone(TimeZone.getTimeZone("UTC"));
        return format.format(new Date());
    }
}
