package org.kembench.app;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;

import android.app.Activity;
import android.content.Intent;
import android.content.pm.PackageInfo;
import android.content.pm.PackageManager;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.net.Uri;
import android.os.BatteryManager;
import android.os.PowerManager;
import android.view.View;
import android.view.ViewGroup;
import android.widget.CheckBox;
import android.widget.TextView;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import org.json.JSONObject;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.robolectric.Robolectric;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.shadow.api.Shadow;
import org.robolectric.shadows.ShadowActivity;
import org.robolectric.shadows.ShadowActivity.IntentForResult;
import org.robolectric.shadows.ShadowBuild;
import org.robolectric.shadows.ShadowContentResolver;
import org.robolectric.shadows.ShadowLooper;
import org.robolectric.shadows.ShadowPowerManager;
import org.robolectric.util.ReflectionHelpers;

/**
 * Drives the real activity. test_activity.py builds it, and examines the files that this writes.
 */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, qualifiers = "w360dp-h780dp-xhdpi")
@GraphicsMode(GraphicsMode.Mode.NATIVE)
public class ActivityTest {
    private static final Path OUT = Path.of(System.getProperty("out"));
    private static final String KINDI = "kindi-256-3-4-2 fft";
    private static final String NEWHOPE = "newhope512cca clean";

    private ActivityController<MainActivity> controller;
    private MainActivity activity;
    private ShadowActivity shadow;
    private ShadowContentResolver resolver;
    private Screen screen;
    private ExecutorService worker;

    @Before
    public void open() {
        ShadowBuild.setSupportedAbis(new String[] {System.getProperty("abi")});
        ShadowBuild.setManufacturer("Robolectric");
        ShadowBuild.setModel("Test Phone");
        controller = Robolectric.buildActivity(MainActivity.class).setup();
        activity = controller.get();
        shadow = Shadow.extract(activity);
        resolver = Shadow.extract(activity.getContentResolver());
        screen = ReflectionHelpers.getField(activity, "screen");
        worker = ReflectionHelpers.getStaticField(MainActivity.class, "WORKER");
    }

    private void finishWork() throws Exception {
        worker.submit(() -> {}).get();
        ShadowLooper.idleMainLooper();
    }

    private void press(View view) {
        assertTrue(view.isEnabled() && view.isShown());
        view.performClick();
    }

    private String work(View button) throws Exception {
        press(button);
        finishWork();
        return screen.status.getText().toString();
    }

    private CheckBox box(String title) {
        ArrayList<View> found = new ArrayList<>();
        screen.root.findViewsWithText(found, title, View.FIND_VIEWS_WITH_TEXT);
        return (CheckBox)found.get(0);
    }

    private String detail(String title) {
        ViewGroup rows = (ViewGroup)box(title).getParent();
        return ((TextView)rows.getChildAt(rows.indexOfChild(box(title)) + 1)).getText().toString();
    }

    private void assertDetail(String title, String pattern) {
        assertTrue(detail(title), detail(title).matches("(?s)" + pattern));
    }

    private void checkOnly(String title) throws Exception {
        press(screen.all);
        assertFalse(screen.check.isEnabled());
        press(box(title));
        assertEquals("1 of 1 passed their checks.", work(screen.check));
    }

    private void draw(String name) throws Exception {
        View window = activity.getWindow().getDecorView();
        Bitmap picture =
            Bitmap.createBitmap(window.getWidth(), window.getHeight(), Bitmap.Config.ARGB_8888);
        window.draw(new Canvas(picture));
        try (OutputStream file = Files.newOutputStream(OUT.resolve(name + ".png"))) {
            picture.compress(Bitmap.CompressFormat.PNG, 100, file);
        }
    }

    private byte[] save() throws Exception {
        press(screen.save);
        IntentForResult asked = shadow.getNextStartedActivityForResult();
        assertEquals(Intent.ACTION_CREATE_DOCUMENT, asked.intent.getAction());
        assertEquals("kembench-test-phone.json", asked.intent.getStringExtra(Intent.EXTRA_TITLE));
        Uri place = Uri.parse("content://documents/1");
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        resolver.registerOutputStream(place, file);
        shadow.receiveResult(asked.intent, Activity.RESULT_OK, new Intent().setData(place));
        finishWork();
        assertTrue(screen.status.getText().toString().startsWith("Saved."));
        return file.toByteArray();
    }

    @Test
    @SuppressWarnings("deprecation") // The battery's state is a sticky broadcast.
    public void everyButtonLeadsToAFile() throws Exception {
        Intent battery = new Intent(Intent.ACTION_BATTERY_CHANGED);
        activity.sendStickyBroadcast(battery.putExtra(BatteryManager.EXTRA_TEMPERATURE, 315));
        ShadowPowerManager power = Shadow.extract(activity.getSystemService(PowerManager.class));
        power.setCurrentThermalStatus(2);
        assertFalse(screen.exchange.isEnabled() || screen.measure.isEnabled() ||
                    screen.save.isEnabled());

        assertEquals("4 of 7 passed their checks.", work(screen.check));
        assertDetail(KINDI, "Passed 100 KAT record\\(s\\) and [0-9,]+ round trips.");
        assertDetail("tiring", "Passed [0-9,]+ round trips. No KAT came with it.");
        assertDetail("different", "Failed: the SHA-256 of its KAT records is wrong.");
        assertDetail("refusing", "Failed: encaps did not return 0.");
        assertDetail("silent", "Failed: the shared secrets differ.");
        draw("checked");

        work(screen.exchange);
        String first = detail(KINDI);
        assertDetail(KINDI, "Public key 1,184 bytes, secret key 1,248, ciphertext 1,792.\n"
                                + "Shared secret [0-9A-F]{64}\nOne exchange took .* µs.*");
        assertDetail("different", "Failed.*");
        draw("exchanged");
        work(screen.exchange);
        assertFalse(first.split("\n")[1].equals(detail(KINDI).split("\n")[1]));

        assertTrue(work(screen.measure).startsWith("Measured in 30 round(s)."));
        assertDetail(NEWHOPE, "median.*keygen.*encaps.*decaps.*empty.*");
        assertDetail("tiring", "Failed: the shared secrets differ.");
        draw("measured");
        Files.write(OUT.resolve("whole.json"), save());
    }

    @Test
    public void whatWasNotCheckedIsLeftOutAndResultsOutliveTheActivity() throws Exception {
        checkOnly(NEWHOPE);
        press(box(KINDI));
        work(screen.measure);
        assertDetail(KINDI, "Left out, since it was not checked.");
        controller.pause().stop().destroy();
        open();
        assertEquals(1,
                     new JSONObject(new String(save(), "UTF-8")).getJSONArray("entries").length());
    }

    private void interruptMeasuring(Runnable interruption) throws Exception {
        checkOnly(KINDI);
        CountDownLatch held = new CountDownLatch(1);
        worker.submit(() -> {
            held.await();
            return null;
        });
        try {
            press(screen.measure);
            assertFalse(screen.check.isEnabled() || screen.measure.isEnabled());
            assertTrue(screen.progress.isShown() && screen.root.getKeepScreenOn());
            interruption.run();
        } finally {
            held.countDown();
        }
        finishWork();
        assertTrue(screen.status.getText().toString().startsWith("Cancelled before a round"));
        assertTrue(screen.measure.isEnabled() && !screen.save.isEnabled());
    }

    @Test
    public void cancelEndsMeasuring() throws Exception {
        interruptMeasuring(() -> press(screen.cancel));
    }

    @Test
    public void leavingTheAppEndsMeasuring() throws Exception {
        interruptMeasuring(() -> controller.pause().stop());
    }

    @Test
    public void aCancelledMeasurementKeepsItsWholeRounds() throws Exception {
        checkOnly(KINDI);
        press(box(NEWHOPE));
        work(screen.check);
        Measurement measurement = new Measurement(activity, screen.ticked());
        assertEquals(3, measurement.run((done, total) -> done < 9));
        JSONObject built = ReflectionHelpers.getField(activity, "built");
        Files.writeString(OUT.resolve("cancelled.json"), measurement.toJson(built).toString());
    }

    @Test
    public void aFileThatCannotBeWrittenIsSaidSo() throws Exception {
        checkOnly(KINDI);
        work(screen.measure);
        press(screen.save);
        Intent asked = shadow.getNextStartedActivityForResult().intent;
        Uri place = Uri.parse("content://documents/2");
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        resolver.registerOutputStream(place, closed);
        shadow.receiveResult(asked, Activity.RESULT_OK, new Intent().setData(place));
        finishWork();
        assertTrue(screen.status.getText().toString().startsWith("That did not work"));
        assertTrue(save().length > 0);
    }

    private interface Call {
        void with(byte[][] arrays) throws Kem.Mismatch;
    }

    /** The native code would have written to the outputs, which all stay zero. */
    private static void assertRefusesEach(Call call, int... lengths) throws Exception {
        for (int wrong = 0; wrong < lengths.length; wrong++) {
            for (int length : new int[] {-1, 0, lengths[wrong] - 1, lengths[wrong] + 1}) {
                byte[][] arrays = new byte[lengths.length][];
                for (int i = 0; i < lengths.length; i++) {
                    arrays[i] = new byte[lengths[i]];
                }
                arrays[wrong] = length < 0 ? null : new byte[length];
                Class<? extends Exception> expected =
                    length < 0 ? NullPointerException.class : IllegalArgumentException.class;
                assertThrows(expected, () -> call.with(arrays));
                for (byte[] each : arrays) {
                    assertTrue(each == null || Text.hex(each).matches("0*"));
                }
            }
        }
    }

    @Test
    public void wrongArraysNeverReachTheNativeCode() throws Exception {
        checkOnly(KINDI);
        Kem kem = screen.ticked().get(0).seeded();
        assertRefusesEach(x -> kem.keygen(x[0], x[1]), 1184, 1248);
        assertRefusesEach(x -> kem.encaps(x[0], x[1], x[2]), 1792, 32, 1184);
        assertRefusesEach(x -> kem.decaps(x[0], x[1], x[2]), 32, 1792, 1248);
        assertRefusesEach(x -> kem.seedForKat("drbg", x[0]), 48);
        assertThrows(NullPointerException.class, () -> kem.seedForKat(null, new byte[48]));
    }

    @Test
    public void aLibraryThatDoesNotLoadCostsOneRow() throws Exception {
        Entry entry = new Entry(new JSONObject().put("title", "gone").put("library", "absent"));
        entry.check();
        assertTrue(entry.verdict().startsWith("Failed: its library did not load"));
    }

    @Test
    public void theManifestHasALauncherAndNoPermission() throws Exception {
        PackageManager manager = activity.getPackageManager();
        PackageInfo info =
            manager.getPackageInfo("org.kembench.app", PackageManager.GET_PERMISSIONS);
        assertNull(info.requestedPermissions);
        Intent launch = manager.getLaunchIntentForPackage(info.packageName);
        assertEquals(MainActivity.class.getName(), launch.getComponent().getClassName());
        assertEquals(List.of(24, 36), List.of(info.applicationInfo.minSdkVersion,
                                              info.applicationInfo.targetSdkVersion));
    }
}
