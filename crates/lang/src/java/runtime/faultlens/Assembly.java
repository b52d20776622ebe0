package faultlens;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import javax.tools.Diagnostic;
import javax.tools.JavaFileObject;

/**
 * Compiles one copy of a project, and after the first time only what has changed in it. Each
 * argument is {@code NAME=value}, as {@code java/projects/mod.rs} writes them.
 */
final class Assembly {
    /** In the build's folder: the JVM's arguments, the classes, and the names of those that are test code. */
    static final String ARGUMENTS = "arguments.txt";

    static final String CLASSES = "classes";
    static final String TESTS = "tests.txt";

    /** A file that fails so often with probes goes without them. */
    private static final int MOST_FAILURES = 3;

    private static final Map<String, Assembly> BY_FOLDER = new HashMap<>();

    /** For each kind of build and file, how often it has failed. */
    private static final Map<String, Integer> FAILURES = new HashMap<>();

    private final Skeletons skeletons = new Skeletons();

    /** The text of each file whose classes are in the folder. */
    private final Map<String, String> compiled = new HashMap<>();

    private Map<String, List<String>> settings;

    static int run(List<String> words) throws IOException {
        Map<String, List<String>> settings = new HashMap<>();
        for (String word : words) {
            String[] pair = word.split("=", 2);
            settings.computeIfAbsent(pair[0], name -> new ArrayList<>()).add(pair[1]);
        }
        if (settings.get("kind").contains("plain")) {
            BY_FOLDER.remove(settings.get("built").get(0));
        }
        Assembly assembly = BY_FOLDER.computeIfAbsent(settings.get("built").get(0), folder -> new Assembly());
        assembly.settings = settings;
        return assembly.build();
    }

    private List<String> all(String name) {
        return settings.getOrDefault(name, List.of());
    }

    private Path path(String name) {
        return Path.of(all(name).get(0));
    }

    private int build() throws IOException {
        Files.createDirectories(path("built").resolve(CLASSES));
        Files.createDirectories(path("built").resolve("generated"));
        Set<Integer> refused = new TreeSet<>();
        List<Diagnostic<? extends JavaFileObject>> errors = compileChanged(refused);
        if (errors.isEmpty()) {
            List<Source> edited = read();
            edited.removeIf(source -> source.edits().isEmpty());
            edited.forEach(source -> source.blank(refused));
            edited.forEach(source -> compiled.remove(source.name));
            errors = Build.withoutBadEdits(edited, options(path("built").resolve(CLASSES)), refused);
        }
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            // A misspelt class is also reported as a package, but has no dot in its name.
            boolean lacksPackage = error.getCode().endsWith("doesnt.exist") && error.getMessage(null).contains(".");
            if (lacksPackage && !all("missing").isEmpty()) {
                System.out.println(error.getMessage(null) + ", and " + all("missing").get(0));
                return 1;
            }
        }
        if (errors.isEmpty() && !compileAdapters()) {
            return 1;
        }
        Build.writeRefused(path("built"), refused);
        describe();
        return Build.report(errors);
    }

    private boolean hasGivenUp(String name) {
        return FAILURES.getOrDefault(all("kind") + name, 0) >= MOST_FAILURES;
    }

    private List<Source> read() throws IOException {
        List<Source> sources = new ArrayList<>();
        for (String name : all("source")) {
            boolean isOwn = Files.exists(path("copy").resolve(name)) && !hasGivenUp(name);
            sources.add(new Source(path(isOwn ? "copy" : "plain"), name, false));
        }
        return sources;
    }

    /** Compiles with every edit blanked out, so that the rounds that sift them need only their own files. */
    private List<Diagnostic<? extends JavaFileObject>> compileChanged(Set<Integer> refused) throws IOException {
        while (true) {
            List<Source> sources = read();
            boolean hasEdits = sources.stream().anyMatch(source -> !source.edits().isEmpty());
            boolean isWhole = compiled.isEmpty();
            sources.removeIf(source -> source.getCharContent(true).equals(compiled.get(source.name)));
            sources.forEach(source -> source.blank(source.edits()));
            skeletons.hasChanged = false;
            List<Diagnostic<? extends JavaFileObject>> errors =
                    Build.compile(sources, options(path("built").resolve(CLASSES)), skeletons);
            if (skeletons.hasChanged && !isWhole) {
                compiled.clear();
            } else if (errors.isEmpty()) {
                sources.forEach(source -> compiled.put(source.name, source.getCharContent(true)));
                return errors;
            } else {
                sources.forEach(source -> compiled.remove(source.name));
                if (!giveUpOn(errors, hasEdits, refused)) {
                    return errors;
                }
            }
        }
    }

    /** Whether some file that probes have spoilt is now taken plain. Its edits are then refused. */
    private boolean giveUpOn(List<Diagnostic<? extends JavaFileObject>> errors, boolean hasEdits, Set<Integer> refused)
            throws IOException {
        Map<String, Integer> added = new HashMap<>();
        for (Diagnostic<? extends JavaFileObject> error : errors) {
            // With no marked edit, an untraced build holds one edit, which may well be wrong.
            if (error.getSource() instanceof Source && (hasEdits || all("kind").contains("traced"))) {
                boolean isHopeless = hasEdits || error.getCode().contains("limit.");
                added.merge(((Source) error.getSource()).name, isHopeless ? MOST_FAILURES : 1, Math::max);
            }
        }
        boolean hasGivenUp = false;
        for (String name : added.keySet()) {
            boolean hadGivenUp = hasGivenUp(name);
            FAILURES.merge(all("kind") + name, added.get(name), Integer::sum);
            if (!hadGivenUp && hasGivenUp(name)) {
                refused.addAll(new Source(path("copy"), name, false).edits());
                hasGivenUp = true;
            }
        }
        return hasGivenUp;
    }

    /** What talks to JUnit is compiled against the project's own version, once for all copies. */
    private boolean compileAdapters() throws IOException {
        Path folder = Files.createDirectories(adapters());
        List<Source> sources = new ArrayList<>();
        for (String name : all("adapter")) {
            if (!Files.exists(folder.resolve("faultlens/" + name + ".class"))) {
                sources.add(new Source(path("runtime"), name + ".java", false));
            }
        }
        List<String> options = options(folder);
        options.add("-proc:none");
        List<Diagnostic<? extends JavaFileObject>> errors = Build.compile(sources, options, null);
        if (!errors.isEmpty()) {
            System.out.println("this JUnit is too old, or a part of it is missing: " + errors.get(0).getMessage(null));
        }
        return errors.isEmpty();
    }

    private Path adapters() {
        return path("built").resolveSibling("adapters");
    }

    private List<String> classPath() {
        List<String> entries = new ArrayList<>(List.of(path("built").resolve(CLASSES).toString()));
        all("path").forEach(entry -> entries.add(path("copy").resolve(entry).toString()));
        return entries;
    }

    private List<String> options(Path output) {
        List<String> options = new ArrayList<>(all("option"));
        options.addAll(List.of("-d", output.toString(), "-s", path("built").resolve("generated").toString()));
        options.addAll(List.of("-sourcepath", "", "-cp", String.join(":", classPath()) + ":" + path("runtime")));
        // From 23 on, javac runs the class path's annotation processors only if it is told to.
        if (Runtime.version().feature() >= 21) {
            options.add("-proc:full");
        }
        return options;
    }

    private void describe() throws IOException {
        Set<String> entries = new LinkedHashSet<>(classPath());
        Set<String> tests = new TreeSet<>();
        for (String name : all("source")) {
            Path file = path("copy").resolve(name);
            URI seen = (skeletons.packages.containsKey(file.toUri()) ? file : path("plain").resolve(name)).toUri();
            if (all("test").contains(name)) {
                tests.addAll(skeletons.classes.getOrDefault(seen, List.of()));
            }
            String own = "/" + skeletons.packages.getOrDefault(seen, "").replace('.', '/');
            String folder = file.getParent() + "/";
            // Where no build copies resources, they lie beside the sources.
            if (folder.endsWith(own) && !folder.endsWith("/java" + own)) {
                entries.add(folder.substring(0, folder.length() - own.length()));
            }
        }
        entries.addAll(List.of(adapters().toString(), path("runtime").toString()));
        String quoted = '"' + String.join(":", entries).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
        Files.write(path("built").resolve(ARGUMENTS), List.of("-cp", quoted));
        Files.write(path("built").resolve(TESTS), tests);
    }
}
