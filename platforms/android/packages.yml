# What the app is built with, by Maven's coordinates, with the SHA-256 of each jar.
dx:
  artifact: com.jakewharton.android.repackaged:dalvik-dx:16.0.1
  sha256: 1e4b645628e3bdb097b5331d669e177ef235a551582a8c646dbe36865e541907
# The oldest Android that the app runs on, so that it cannot call a newer method by mistake.
android:
  artifact: org.robolectric:android-all:7.0.0_r1-robolectric-r1
  sha256: 567bfa3cd3a8c9c5ca736bd86b3f90ff4d6a7ba333b9cfea6ff7d81924f90ce9
