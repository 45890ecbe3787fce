package org.kembench.app;

import android.app.Activity;
import android.content.Intent;
import android.net.Uri;
import android.os.Build;
import android.os.Bundle;
import android.util.AtomicFile;
import android.view.View;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Scanner;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/** The one screen. Each button's work is done on the worker thread, for the ticked entries. */
public final class MainActivity extends Activity implements View.OnClickListener {
    private static final int PICK_FILE = 1;
    private static final long STACK_BYTES = 64 << 20; // Some KEMs need megabytes.
    private static final ExecutorService WORKER =
        Executors.newSingleThreadExecutor(new ThreadFactory() {
            @Override
            public Thread newThread(Runnable work) {
                return new Thread(null, work, "kembench", STACK_BYTES);
            }
        });

    private Screen screen;
    private JSONObject built;
    /** The last results outlive the app, which Android may end while the file picker is open. */
    private AtomicFile results;
    private boolean isBusy;
    private volatile boolean isCancelled;

    @Override
    protected void onCreate(Bundle state) {
        super.onCreate(state);
        List<Entry> entries = new ArrayList<>();
        try (InputStream asset = getAssets().open("kems.json");
             Scanner text = new Scanner(asset, "UTF-8")) {
            JSONObject description = new JSONObject(text.useDelimiter("\\A").next());
            built = description.getJSONObject("built");
            JSONArray kems = description.getJSONArray("kems");
            for (int i = 0; i < kems.length(); i++) {
                entries.add(new Entry(kems.getJSONObject(i)));
            }
        } catch (IOException | JSONException error) {
            throw new IllegalStateException("The APK has no readable list of KEMs.", error);
        }
        results = new AtomicFile(new File(getFilesDir(), "results.json"));
        screen = new Screen(this, entries, this);
        setContentView(screen.root);
        screen.status.setText("Check the KEMs first. Only what passes can be measured.");
        refresh();
    }

    /** Android gives an app that is out of sight its slowest cores. */
    @Override
    protected void onStop() {
        isCancelled = true;
        super.onStop();
    }

    @Override
    public void onClick(View view) {
        if (view == screen.cancel) {
            isCancelled = true;
        } else if (view == screen.all) {
            screen.tickAll(screen.all.isChecked());
        } else if (view == screen.save) {
            String name = Build.MODEL.toLowerCase(Locale.US).replaceAll("[^a-z0-9]+", "-");
            Intent intent = new Intent(Intent.ACTION_CREATE_DOCUMENT)
                                .addCategory(Intent.CATEGORY_OPENABLE)
                                .setType("application/json")
                                .putExtra(Intent.EXTRA_TITLE, "kembench-" + name + ".json");
            startActivityForResult(intent, PICK_FILE);
        } else if (view == screen.check || view == screen.exchange || view == screen.measure) {
            start(view, null);
        }
        refresh();
    }

    @Override
    protected void onActivityResult(int request, int result, Intent data) {
        if (request == PICK_FILE && result == RESULT_OK && data != null) {
            start(screen.save, data.getData());
            refresh();
        }
    }

    private void refresh() {
        screen.refresh(isBusy, results.getBaseFile().exists());
    }

    private void start(final View button, final Uri file) {
        final List<Entry> ticked = screen.ticked();
        isBusy = true;
        isCancelled = false;
        screen.progress.setProgress(0);
        screen.status.setText("Working. Keep the app in front.");
        WORKER.execute(new Runnable() {
            @Override
            public void run() {
                try {
                    end(button == screen.check      ? check(ticked)
                        : button == screen.exchange ? exchange(ticked)
                        : button == screen.measure  ? measure(ticked)
                                                    : save(file));
                } catch (Exception | OutOfMemoryError error) {
                    end("That did not work: " + error);
                }
            }
        });
    }

    private String check(List<Entry> entries) throws Exception {
        int done = 0;
        int passed = 0;
        for (; done < entries.size() && goOn(done, entries.size()); done++) {
            Entry entry = entries.get(done);
            entry.check();
            passed += entry.hasPassed() ? 1 : 0;
            show(entry, entry.verdict());
        }
        String start = done < entries.size() ? "Cancelled. " : "";
        return Text.format("%s%d of %d passed their checks.", start, passed, done);
    }

    private String exchange(List<Entry> ticked) {
        List<Entry> entries = checked(ticked);
        for (int i = 0; i < entries.size() && goOn(i, entries.size()); i++) {
            Entry entry = entries.get(i);
            show(entry, entry.hasPassed() ? entry.exchange() : entry.verdict());
        }
        return "One exchange each, with no warm-up. The secrets are for show only.";
    }

    private String measure(List<Entry> ticked) throws IOException, JSONException {
        Measurement measurement = new Measurement(this, checked(ticked));
        int rounds = measurement.run(new Measurement.Progress() {
            @Override
            public boolean goOn(int done, int total) {
                return MainActivity.this.goOn(done, total);
            }
        });
        for (Samples samples : measurement.all) {
            Entry entry = samples.entry;
            show(entry, rounds > 0 && entry.hasPassed() ? samples.medians() : entry.verdict());
        }
        if (rounds == 0) {
            return "Cancelled before a round was finished. Any earlier results are kept.";
        }
        byte[] json = measurement.toJson(built).toString().getBytes(StandardCharsets.UTF_8);
        FileOutputStream stream = results.startWrite();
        try {
            stream.write(json);
            results.finishWrite(stream);
        } catch (IOException error) {
            results.failWrite(stream);
            throw error;
        }
        String start = rounds < Measurement.ROUNDS ? "Cancelled after" : "Measured in";
        return Text.format("%s %d round(s). Save the samples for kembench report.", start, rounds);
    }

    private String save(Uri file) throws IOException {
        try (OutputStream stream = getContentResolver().openOutputStream(file, "wt")) {
            stream.write(results.readFully());
        }
        return "Saved. Open the file with: kembench report FILE";
    }

    private List<Entry> checked(List<Entry> entries) {
        List<Entry> found = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.isChecked()) {
                found.add(entry);
            } else {
                show(entry, "Left out, since it was not checked.");
            }
        }
        return found;
    }

    private boolean goOn(int done, int total) {
        final int percent = 100 * done / total;
        runOnUiThread(new Runnable() {
            @Override
            public void run() {
                screen.progress.setProgress(percent);
            }
        });
        return !isCancelled;
    }

    private void show(final Entry entry, final String text) {
        runOnUiThread(new Runnable() {
            @Override
            public void run() {
                screen.show(entry, text);
            }
        });
    }

    private void end(final String message) {
        runOnUiThread(new Runnable() {
            @Override
            public void run() {
                isBusy = false;
                screen.status.setText(message);
                refresh();
            }
        });
    }
}
