package faultlens;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import javax.tools.ToolProvider;

/** The resident compiler of docs/probes.md. It does what a new JVM would do with the same arguments. */
public final class Resident {
    private Resident() {}

    public static void main(String[] unused) throws IOException {
        try (InputStream requests = new FileInputStream(Server.DESCRIPTORS + 200);
                OutputStream replies = new FileOutputStream(Server.DESCRIPTORS + 201, true)) {
            while (requests.read() >= 0) {
                int status;
                try (InputStream words = new FileInputStream(Server.DESCRIPTORS + 202);
                        PrintStream output =
                                new PrintStream(new FileOutputStream(Server.DESCRIPTORS + 203, true), true, "UTF-8")) {
                    System.setOut(output);
                    String joined = new String(words.readAllBytes(), StandardCharsets.UTF_8);
                    status = run(Arrays.asList(joined.split("\0", -1)));
                }
                replies.write(status);
            }
        }
    }

    private static int run(List<String> words) throws IOException {
        for (int at = 0; at < words.size(); at++) {
            List<String> rest = words.subList(at + 1, words.size());
            switch (words.get(at)) {
                case "faultlens.Build":
                    return Build.run(rest);
                case "faultlens.Assembly":
                    return Assembly.run(rest);
                case "jdk.compiler/com.sun.tools.javac.Main":
                    // The class path would otherwise be this JVM's.
                    String[] arguments = ("-cp\0.\0" + String.join("\0", rest)).split("\0", -1);
                    return ToolProvider.getSystemJavaCompiler().run(null, System.out, System.out, arguments);
                default:
            }
        }
        return 2;
    }
}
