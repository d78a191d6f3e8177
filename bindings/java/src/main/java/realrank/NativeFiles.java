package realrank;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Path;

/** Files as the library opens them. */
final class NativeFiles {
    private NativeFiles() {}

    /** Whether the operating system knows {@code file}, as it does not one inside a zip. */
    static boolean isNative(Path file) {
        return file.getFileSystem() == FileSystems.getDefault();
    }

    /** The name's bytes and a NUL. */
    static byte[] name(Path file) {
        if (!isNative(file)) {
            throw new IllegalArgumentException(file.toUri() + " is not in the default file system");
        }
        if (File.separatorChar == '\\') {
            // Windows keeps names as text, which the library takes in UTF-8.
            return (file.toAbsolutePath().toString() + '\0').getBytes(UTF_8);
        }
        // Elsewhere they are bytes, which the URI keeps. toString() obeys the locale.
        String escaped = file.toUri().getRawPath().replace("+", "%2B");
        return (URLDecoder.decode(escaped, ISO_8859_1) + '\0').getBytes(ISO_8859_1);
    }

    /** As {@link Abi#create}, but a file that cannot be read is Java's usual exception. */
    static long open(Abi.Constructor constructor) throws IOException {
        try {
            return Abi.create(constructor);
        } catch (RealrankException failure) {
            if (failure.kind() == RealrankException.Kind.IO) {
                throw new IOException(failure.getMessage(), failure);
            }
            throw failure;
        }
    }
}
