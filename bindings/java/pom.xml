<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>realrank</groupId>
  <artifactId>realrank</artifactId>
  <version>0.2.0</version>
  <name>realrank</name>
  <description>Ranks the sentences that a grammar-based generator produces</description>
  <licenses>
    <license><name>MIT</name></license>
  </licenses>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.source>17</maven.compiler.source>
    <maven.compiler.target>17</maven.compiler.target>
    <!-- The script `test` runs the tests, which need the realrank command. -->
    <maven.test.skip>true</maven.test.skip>
    <realrank.build>${project.basedir}/../../target/release</realrank.build>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.13.0</version>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>${realrank.build}</directory>
        <targetPath>${jna.platform}</targetPath>
        <includes>
          <include>librealrank.so</include>
          <include>librealrank.dylib</include>
          <include>realrank.dll</include>
        </includes>
      </resource>
    </resources>
  </build>

  <!-- The folder in which JNA looks for this machine's library. -->
  <profiles>
    <profile>
      <id>linux-x86-64</id>
      <activation><os><name>linux</name><arch>amd64</arch></os></activation>
      <properties><jna.platform>linux-x86-64</jna.platform></properties>
    </profile>
    <profile>
      <id>linux-aarch64</id>
      <activation><os><name>linux</name><arch>aarch64</arch></os></activation>
      <properties><jna.platform>linux-aarch64</jna.platform></properties>
    </profile>
    <profile>
      <id>mac</id>
      <activation><os><family>mac</family></os></activation>
      <properties><jna.platform>darwin</jna.platform></properties>
    </profile>
    <profile>
      <id>windows-x86-64</id>
      <activation><os><family>windows</family><arch>amd64</arch></os></activation>
      <properties><jna.platform>win32-x86-64</jna.platform></properties>
    </profile>
  </profiles>
</project>
