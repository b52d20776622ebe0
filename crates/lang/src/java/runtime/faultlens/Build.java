package faultlens;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles a probed program. An edit that does not compile is blanked out and the rest are compiled
 * again, which takes this warm compiler a fraction of a new one's time.
 *
 * <p>Its arguments are the source files, then {@code --}, then javac's options.
 */
public final class Build {
    /** With an edit's number, names the empty file that says it was left out. */
    static final String REFUSED = "refused-";

    private static final Pattern MARK = Pattern.compile("/\\*faultlens (\\d+)\\*/");
    private static final int MOST_ROUNDS = 10;

    private Build() {}

    private static final class Source extends SimpleJavaFileObject {
        private final char[] text;

        /** The number, start and end of each stretch that belongs to an edit. */
        private final List<int[]> parts = new ArrayList<>();

        Source(Path path) throws IOException {
            super(path.toUri(), Kind.SOURCE);
            String whole = new String(Files.readAllBytes(path), StandardCharsets.UTF_8);
            text = whole.toCharArray();
            for (Matcher marks = MARK.matcher(whole); marks.find(); ) {
                int start = marks.start();
                int edit = Integer.parseInt(marks.group(1));
                parts.add(new int[] {edit, start, marks.find() ? marks.end() : text.length});
            }
        }

        @Override
        public CharSequence getCharContent(boolean ignoresErrors) {
            return new String(text);
        }

        @Override
        public boolean isNameCompatible(String name, Kind wanted) {
            return wanted == Kind.SOURCE && !name.endsWith("-info");
        }

        void blame(Diagnostic<?> error, Set<Integer> blamed) {
            // This error is reported where a lambda reads a variable, not where an edit writes it.
            Pattern write = null;
            if (error.getCode().contains("effectively.final")) {
                int start = (int) error.getStartPosition();
                String name = Pattern.quote(new String(text, start, (int) error.getEndPosition() - start));
                String undeclared = "(?<![\\w>\\]] )\\b" + name;
                write = Pattern.compile(undeclared + "\\s*([-+*/%]?=[^=]|\\+\\+|--)|(\\+\\+|--)" + name);
            }
            for (int[] part : parts) {
                boolean isBlamed =
                        write == null
                                ? part[1] <= error.getPosition() && error.getPosition() < part[2]
                                : write.matcher(new String(text, part[1], part[2] - part[1])).find();
                if (isBlamed) {
                    blamed.add(part[0]);
                }
            }
        }

        /** For an error that lies in no edit, such as a method that has grown too large. */
        void blameHalf(Set<Integer> blamed) {
            parts.sort((one, other) -> one[0] - other[0]);
            for (int[] part : parts.subList(parts.size() / 2, parts.size())) {
                blamed.add(part[0]);
            }
        }

        void blank(Set<Integer> edits) {
            for (int[] part : parts) {
                if (edits.contains(part[0])) {
                    Arrays.fill(text, part[1], part[2], ' ');
                }
            }
            parts.removeIf(part -> edits.contains(part[0]));
        }
    }

    public static void main(String[] arguments) throws IOException {
        List<String> words = Arrays.asList(arguments);
        List<String> options = words.subList(words.indexOf("--") + 1, words.size());
        List<Source> sources = new ArrayList<>();
        for (String name : words.subList(0, words.indexOf("--"))) {
            sources.add(new Source(Path.of(name)));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        JavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
        for (int round = 1; ; round++) {
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            if (compiler.getTask(null, files, found, options, null, sources).call()) {
                return;
            }
            Set<Integer> blamed = new TreeSet<>();
            for (Diagnostic<? extends JavaFileObject> error : found.getDiagnostics()) {
                if (error.getKind() == Diagnostic.Kind.ERROR && error.getSource() instanceof Source) {
                    ((Source) error.getSource()).blame(error, blamed);
                }
            }
            if (blamed.isEmpty()) {
                sources.forEach(source -> source.blameHalf(blamed));
            }
            if (blamed.isEmpty() || round == MOST_ROUNDS) {
                found.getDiagnostics().forEach(System.out::println);
                System.exit(1);
            }
            for (int edit : blamed) {
                Files.write(Path.of(REFUSED + edit), new byte[0]);
            }
            sources.forEach(source -> source.blank(blamed));
        }
    }
}
