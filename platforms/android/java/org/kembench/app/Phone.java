package org.kembench.app;

import android.content.Context;
import android.content.Intent;
import android.content.IntentFilter;
import android.os.BatteryManager;
import android.os.Build;
import android.os.PowerManager;
import java.io.BufferedReader;
import java.io.FileReader;
import java.io.IOException;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * What Android tells any app about the phone. The app is compiled against Android 7, so it finds
 * what came later by reflection, and leaves out what this phone lacks.
 */
final class Phone {
    private Phone() {}

    static JSONObject describe() throws JSONException {
        return new JSONObject()
            .put("manufacturer", Build.MANUFACTURER)
            .put("model", Build.MODEL)
            .put("chip", chip())
            .put("hardware", Build.HARDWARE)
            .put("abi", Build.SUPPORTED_ABIS[0])
            .put("android", Build.VERSION.RELEASE)
            .put("api_level", Build.VERSION.SDK_INT)
            .put("cores", Runtime.getRuntime().availableProcessors());
    }

    static JSONObject conditions(Context context) throws JSONException {
        PowerManager power = context.getSystemService(PowerManager.class);
        JSONObject found = new JSONObject()
                               .put("thermal_status", thermalStatus(power))
                               .put("battery_saver", power.isPowerSaveMode());
        Intent battery =
            context.registerReceiver(null, new IntentFilter(Intent.ACTION_BATTERY_CHANGED));
        if (battery != null && battery.hasExtra(BatteryManager.EXTRA_TEMPERATURE)) {
            int tenths = battery.getIntExtra(BatteryManager.EXTRA_TEMPERATURE, 0);
            found.put("battery_celsius", tenths / 10.0);
        }
        return found;
    }

    /** The memory of the whole app that is in RAM, with the pages that it shares. */
    static long residentBytes() throws IOException {
        try (BufferedReader lines = new BufferedReader(new FileReader("/proc/self/status"))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (line.startsWith("VmRSS:")) {
                    return 1024 * Long.parseLong(line.replaceAll("[^0-9]", ""));
                }
            }
        }
        throw new IOException("/proc/self/status has no VmRSS");
    }

    private static Object chip() {
        try {
            return Build.class.getField("SOC_MODEL").get(null);
        } catch (ReflectiveOperationException beforeAndroid12) {
            return null;
        }
    }

    private static Object thermalStatus(PowerManager power) {
        try {
            return PowerManager.class.getMethod("getCurrentThermalStatus").invoke(power);
        } catch (ReflectiveOperationException beforeAndroid10) {
            return null;
        }
    }
}
