package faultlens;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.FileReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;

/**
 * The server of docs/probes.md. Its arguments are the build's folder and the main class. With no
 * main class, each request names a test.
 */
public final class Server {
    static final String DESCRIPTORS = "/proc/self/fd/";

    private final String folder;
    private final String main;
    private final Set<String> refused;
    private Classes classes;

    private Server(String folder, String main) throws IOException {
        this.folder = folder;
        this.main = main;
        refused = new HashSet<>(Files.readAllLines(Path.of(folder, Build.REFUSED)));
        List<String> own = new ArrayList<>();
        for (String entry : main == null ? System.getProperty("java.class.path").split(":") : new String[] {folder}) {
            if (new File(entry).isDirectory()) {
                own.add(entry);
            }
        }
        classes = new Classes(own);
    }

    /** The standard output, which stops a run that prints too much. */
    private static final class Output extends OutputStream {
        private final OutputStream file;
        private final long limit;
        private long length;

        Output(OutputStream file, long limit) {
            this.file = file;
            this.limit = limit;
        }

        @Override
        public void write(int single) throws IOException {
            write(new byte[] {(byte) single}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int start, int count) throws IOException {
            // What `finally` prints after `System.exit` would never have been printed.
            if (Probes.ending() == null) {
                file.write(bytes, start, count);
                length += count;
                Probes.printed(length);
                if (length > limit) {
                    throw Probes.stop("output 0");
                }
            }
        }
    }

    public static void main(String[] words) throws IOException, InterruptedException {
        try (BufferedReader requests = new BufferedReader(new FileReader(DESCRIPTORS + 200));
                OutputStream replies = new FileOutputStream(DESCRIPTORS + 201, true)) {
            Server server = new Server(words[0], words.length > 1 ? words[1] : null);
            replies.write(bytes("ready\n"));
            for (String request; (request = requests.readLine()) != null; ) {
                replies.write(bytes(server.answer(request.split(" ")) + "\n"));
            }
        }
    }

    private Run run(int edit, String[] arguments) {
        classes = classes.forNextRun();
        if (main == null) {
            return new TestRun(classes, arguments[0]);
        }
        // An edit that cannot be switched has a whole copy of the program, in a package of its own.
        String copy = "faultlens_copy" + edit;
        return new Run(classes, new File(folder, copy).exists() ? copy + "." + main : main, arguments);
    }

    private String answer(String[] request) throws IOException, InterruptedException {
        int edit = Integer.parseInt(request[0]);
        if (refused.contains(request[0])) {
            return "refused";
        }
        Run run = run(edit, arguments(request));
        String ending;
        Properties properties = (Properties) System.getProperties().clone();
        Locale locale = Locale.getDefault();
        try (FileInputStream input = new FileInputStream(DESCRIPTORS + 202);
                FileOutputStream output = new FileOutputStream(DESCRIPTORS + 203, true)) {
            Probes.in = input.getFD();
            Probes.out = output.getFD();
            System.setIn(new BufferedInputStream(input));
            System.setOut(new PrintStream(new Output(output, Long.parseLong(request[2])), true, "UTF-8"));
            Probes.start(edit, Long.parseLong(request[1]), Integer.parseInt(request[3]));
            ending = run.finish(Long.parseLong(request[4]));
        }
        Locale.setDefault(locale);
        System.setProperties(properties);
        TimeZone.setDefault(null);
        String trace = Probes.end();
        if (!trace.isEmpty()) {
            try (OutputStream file = new FileOutputStream(DESCRIPTORS + 204, true)) {
                file.write(bytes(trace));
            }
        }
        return ending + " " + Probes.steps() + (run.hasLeftThreads() ? " last" : "");
    }

    private static String[] arguments(String[] request) {
        String[] arguments = new String[Integer.parseInt(request[6])];
        for (int word = 0, at = 7; word < arguments.length; word++) {
            byte[] text = new byte[Integer.parseInt(request[at++])];
            for (int index = 0; index < text.length; index++) {
                text[index] = (byte) Integer.parseInt(request[at++]);
            }
            arguments[word] = new String(text, StandardCharsets.UTF_8);
        }
        return arguments;
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
