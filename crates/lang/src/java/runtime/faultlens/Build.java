package faultlens;

import com.sun.source.util.JavacTask;
import com.sun.source.util.TaskListener;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.ToolProvider;

/**
 * Compiles a probed program. An edit that does not compile is blanked out and the rest are compiled
 * again, which takes this warm compiler a fraction of a new one's time.
 *
 * <p>Its arguments are the source files, then {@code --}, then javac's options.
 */
public final class Build {
    /** Lists the numbers of the edits that were left out, one on each line. */
    static final String REFUSED = "refused.txt";

    /** Errors after which the parser may have lost its place, so that later ones mean nothing. */
    private static final Pattern GARBLING =
            Pattern.compile(
                    "err\\.(expected|illegal\\.(start|char)|premature|unclosed|orphaned)|\\.without\\.(if|try)");

    private static final int MOST_ROUNDS = 12;
    private static final JavaCompiler COMPILER = ToolProvider.getSystemJavaCompiler();
    private static final JavaFileManager FILES = COMPILER.getStandardFileManager(null, null, StandardCharsets.UTF_8);

    private Build() {}

    public static void main(String[] arguments) throws IOException {
        System.exit(run(Arrays.asList(arguments)));
    }

    static int run(List<String> words) throws IOException {
        List<String> options = words.subList(words.indexOf("--") + 1, words.size());
        List<Source> sources = new ArrayList<>();
        for (String name : words.subList(0, words.indexOf("--"))) {
            sources.add(new Source(Path.of(""), name, true));
        }
        Set<Integer> refused = new TreeSet<>();
        List<Diagnostic<? extends JavaFileObject>> errors = withoutBadEdits(sources, options, refused);
        writeRefused(Path.of(""), refused);
        return report(errors);
    }

    /** The errors of one compilation. The listener may be null. */
    static List<Diagnostic<? extends JavaFileObject>> compile(
            List<Source> sources, List<String> options, TaskListener listener) {
        List<Diagnostic<? extends JavaFileObject>> errors = new ArrayList<>();
        if (!sources.isEmpty()) {
            DiagnosticCollector<JavaFileObject> found = new DiagnosticCollector<>();
            JavacTask task = (JavacTask) COMPILER.getTask(null, FILES, found, options, null, sources);
            task.setLocale(Locale.ROOT);
            task.setTaskListener(listener);
            task.call();
            errors.addAll(found.getDiagnostics());
            errors.removeIf(error -> error.getKind() != Diagnostic.Kind.ERROR);
        }
        return errors;
    }

    /** The errors that no edit could be blamed for. */
    static List<Diagnostic<? extends JavaFileObject>> withoutBadEdits(
            List<Source> sources, List<String> options, Set<Integer> refused) {
        for (int rounds = 1; ; ) {
            List<Diagnostic<? extends JavaFileObject>> errors = compile(sources, options, null);
            Set<Integer> blamed = new TreeSet<>();
            List<Source> garbled = new ArrayList<>();
            for (Diagnostic<? extends JavaFileObject> error : errors) {
                if (error.getSource() instanceof Source && !garbled.contains(error.getSource())) {
                    Source source = (Source) error.getSource();
                    source.blame(error, blamed);
                    if (GARBLING.matcher(error.getCode()).find()) {
                        garbled.add(source);
                    }
                }
            }
            boolean isUnexplained = blamed.isEmpty();
            for (Diagnostic<? extends JavaFileObject> error : errors) {
                if (isUnexplained && error.getSource() instanceof Source) {
                    ((Source) error.getSource()).blameMethod(error, blamed);
                }
            }
            // A round that only parses costs next to nothing.
            if (blamed.isEmpty() || garbled.isEmpty() && rounds++ == MOST_ROUNDS) {
                return errors;
            }
            refused.addAll(blamed);
            sources.forEach(source -> source.blank(blamed));
        }
    }

    static void writeRefused(Path folder, Set<Integer> refused) throws IOException {
        List<String> lines = new ArrayList<>();
        refused.forEach(edit -> lines.add(edit.toString()));
        Files.write(folder.resolve(REFUSED), lines);
    }

    /** Prints errors as javac does, and returns the status to exit with. */
    static int report(List<Diagnostic<? extends JavaFileObject>> errors) {
        errors.forEach(System.out::println);
        return errors.isEmpty() ? 0 : 1;
    }
}
