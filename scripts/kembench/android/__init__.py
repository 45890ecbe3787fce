"""Build the Android app of platforms/android/. See docs/android.md."""
