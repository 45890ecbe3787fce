<?xml version="1.0" encoding="UTF-8"?>
<!-- What ActivityTest.java runs on. Maven only fetches these. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
    <modelVersion>4.0.0</modelVersion>
    <groupId>org.kembench</groupId>
    <artifactId>app-tests</artifactId>
    <version>1</version>
    <dependencies>
        <dependency>
            <groupId>org.robolectric</groupId>
            <artifactId>robolectric</artifactId>
            <version>4.18.1</version>
        </dependency>
        <dependency>
            <groupId>org.robolectric</groupId>
            <artifactId>android-all-instrumented</artifactId>
            <version>15-robolectric-14663667-2-i7</version>
        </dependency>
        <dependency>
            <groupId>junit</groupId>
            <artifactId>junit</artifactId>
            <version>4.13.2</version>
        </dependency>
    </dependencies>
</project>
