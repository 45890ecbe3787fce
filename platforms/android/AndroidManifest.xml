<?xml version="1.0" encoding="utf-8"?>
<!-- scripts/kembench/android/apk.py gives the version. -->
<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="org.kembench.app">
    <uses-sdk android:minSdkVersion="24" android:targetSdkVersion="36" />
    <application
        android:label="kembench"
        android:icon="@drawable/icon"
        android:theme="@android:style/Theme.Material.NoActionBar"
        android:allowBackup="false"
        android:extractNativeLibs="true">
        <activity
            android:name=".MainActivity"
            android:exported="true"
            android:launchMode="singleTop"
            android:configChanges="orientation|screenSize|smallestScreenSize|screenLayout|keyboard|keyboardHidden|uiMode">
            <intent-filter>
                <action android:name="android.intent.action.MAIN" />
                <category android:name="android.intent.category.LAUNCHER" />
            </intent-filter>
        </activity>
    </application>
</manifest>
