package org.kembench.app;

import android.content.Context;
import android.graphics.Typeface;
import android.view.View;
import android.view.ViewGroup.LayoutParams;
import android.widget.Button;
import android.widget.CheckBox;
import android.widget.LinearLayout;
import android.widget.ProgressBar;
import android.widget.ScrollView;
import android.widget.TextView;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The app's views: its buttons, a line of status, and a row for each entry. */
final class Screen {
    final LinearLayout root;
    final Button check;
    final Button exchange;
    final Button measure;
    final Button save;
    final Button cancel;
    final CheckBox all;
    final TextView status;
    final ProgressBar progress;
    private final Map<Entry, CheckBox> boxes = new LinkedHashMap<>();
    private final Map<Entry, TextView> details = new LinkedHashMap<>();
    private final Context context;
    private final View.OnClickListener listener;

    Screen(Context context, List<Entry> entries, View.OnClickListener listener) {
        this.context = context;
        this.listener = listener;
        LinearLayout buttons = new LinearLayout(context);
        check = button(buttons, "Check");
        exchange = button(buttons, "Exchange");
        measure = button(buttons, "Measure");
        cancel = button(buttons, "Cancel");
        save = button(buttons, "Save");
        status = new TextView(context);
        status.setPadding(pixels(4), pixels(8), pixels(4), 0);
        progress = new ProgressBar(context, null, android.R.attr.progressBarStyleHorizontal);

        LinearLayout rows = column();
        all = box(rows, "All");
        for (Entry entry : entries) {
            boxes.put(entry, box(rows, entry.title));
            TextView detail = new TextView(context);
            detail.setTypeface(Typeface.MONOSPACE);
            detail.setTextSize(12);
            detail.setPadding(pixels(32), 0, 0, pixels(8));
            detail.setVisibility(View.GONE);
            details.put(entry, detail);
            rows.addView(detail);
        }
        ScrollView list = new ScrollView(context);
        list.addView(rows);

        LinearLayout content = column();
        content.setPadding(pixels(8), pixels(8), pixels(8), 0);
        for (View each : new View[] {buttons, status, progress, list}) {
            content.addView(each);
        }
        root = column();
        root.setFitsSystemWindows(true); // From Android 15 on, an app lies under the system's bars.
        root.addView(content);
    }

    List<Entry> ticked() {
        List<Entry> found = new ArrayList<>();
        for (Map.Entry<Entry, CheckBox> each : boxes.entrySet()) {
            if (each.getValue().isChecked()) {
                found.add(each.getKey());
            }
        }
        return found;
    }

    void tickAll(boolean isTicked) {
        for (CheckBox box : boxes.values()) {
            box.setChecked(isTicked);
        }
    }

    void show(Entry entry, String text) {
        details.get(entry).setText(text);
        details.get(entry).setVisibility(View.VISIBLE);
    }

    /** Enables what can be done now. While the app is busy, Cancel stands in place of Save. */
    void refresh(boolean isBusy, boolean hasResults) {
        List<Entry> ticked = ticked();
        boolean somePassed = false;
        for (Entry entry : ticked) {
            somePassed |= entry.hasPassed();
        }
        check.setEnabled(!isBusy && !ticked.isEmpty());
        exchange.setEnabled(!isBusy && somePassed);
        measure.setEnabled(!isBusy && somePassed);
        save.setEnabled(!isBusy && hasResults);
        save.setVisibility(isBusy ? View.GONE : View.VISIBLE);
        cancel.setVisibility(isBusy ? View.VISIBLE : View.GONE);
        progress.setVisibility(isBusy ? View.VISIBLE : View.INVISIBLE);
        all.setChecked(ticked.size() == boxes.size());
        all.setEnabled(!isBusy);
        for (CheckBox box : boxes.values()) {
            box.setEnabled(!isBusy);
        }
        root.setKeepScreenOn(isBusy);
    }

    private Button button(LinearLayout parent, String text) {
        Button button = new Button(context);
        button.setText(text);
        button.setAllCaps(false);
        button.setMinWidth(0);
        button.setMinimumWidth(0);
        button.setOnClickListener(listener);
        int own = LayoutParams.WRAP_CONTENT;
        parent.addView(button, new LinearLayout.LayoutParams(own, own, 1));
        return button;
    }

    private CheckBox box(LinearLayout parent, String text) {
        CheckBox box = new CheckBox(context);
        box.setText(text);
        box.setChecked(true);
        box.setOnClickListener(listener);
        parent.addView(box);
        return box;
    }

    private LinearLayout column() {
        LinearLayout layout = new LinearLayout(context);
        layout.setOrientation(LinearLayout.VERTICAL);
        return layout;
    }

    private int pixels(int dp) {
        return Math.round(dp * context.getResources().getDisplayMetrics().density);
    }
}
