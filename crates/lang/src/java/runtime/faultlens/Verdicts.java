package faultlens;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;

/**
 * The plain run of a project's tests: the runner of docs/probes.md. Its arguments are the build's
 * folder, then patterns for the tests to run.
 */
public final class Verdicts implements Framework.Watcher {
    /** The status that asks for a new JVM, since a thread cannot be stopped. */
    private static final int AGAIN = 75;

    private static final long POLL_MILLISECONDS = 40;

    /** For finding a class's tests and setting it up. */
    private static final long LEAST_CLASS_MILLISECONDS = 10_000;

    private static final int LONGEST_MESSAGE = 4000;

    private final OutputStream report;
    private final Choice choice;
    private final long limit;
    private String type;

    /** Null between tests. */
    private String test;

    private long startedAt;
    private boolean hasFinished;

    private Verdicts(OutputStream report, Choice choice, long limit) {
        this.report = report;
        this.choice = choice;
        this.limit = limit;
    }

    public static void main(String[] words) throws IOException, InterruptedException {
        Map<String, List<String>> orders;
        try (InputStream given = new FileInputStream(Server.DESCRIPTORS + 200)) {
            orders = Json.fields(new String(given.readAllBytes(), StandardCharsets.UTF_8));
        }
        String only = orders.get("only").isEmpty() ? null : orders.get("only").get(0);
        List<String> patterns = List.of(words).subList(1, words.length);
        Choice choice = new Choice(only, new LinkedHashSet<>(orders.get("done")), patterns);
        long limit = (long) (1000 * Double.parseDouble(orders.get("seconds").get(0)));
        Verdicts verdicts = new Verdicts(new FileOutputStream(Server.DESCRIPTORS + 201, true), choice, limit);
        List<String> classes = Files.readAllLines(Path.of(words[0], Assembly.TESTS));
        List<Framework> frameworks = Framework.INSTALLED;
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        Runtime.getRuntime().addShutdownHook(new Thread(verdicts::blameExit));
        Thread worker = new Thread(Threads.GROUP, () -> verdicts.runAll(classes, frameworks), "main");
        worker.start();
        verdicts.watch(worker);
        Runtime.getRuntime().halt(verdicts.hasFinished ? 0 : 1);
    }

    private void runAll(List<String> classes, List<Framework> frameworks) {
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        for (String name : classes) {
            if (choice.only == null || Choice.isPart(choice.only, name)) {
                try {
                    enter(name);
                    run(choice.only == null ? loader.loadClass(name) : choice.onlyClass(loader), frameworks);
                } catch (ClassNotFoundException | RuntimeException | Error error) {
                    if (test != null || !choice.done.contains(type)) {
                        ended(test == null ? type : test, error);
                    }
                }
            }
        }
        hasFinished = true;
    }

    private void run(Class<?> outer, List<Framework> frameworks) {
        enter(outer.getName());
        if (!Modifier.isAbstract(outer.getModifiers()) && !choice.done.contains(type)) {
            frameworks.forEach(framework -> framework.run(outer, choice, this));
        }
        Class<?>[] members = outer.getDeclaredClasses();
        Arrays.sort(members, Comparator.comparing(Class::getName));
        for (Class<?> member : members) {
            if (Modifier.isStatic(member.getModifiers()) && choice.only == null) {
                run(member, frameworks);
            }
        }
    }

    private synchronized void enter(String name) {
        type = name;
        test = null;
        startedAt = System.nanoTime();
    }

    @Override
    public synchronized void started(String name) {
        test = name;
        startedAt = System.nanoTime();
        tell(name, "");
    }

    @Override
    public synchronized void skipped(String name) {
        end(name, null, "");
    }

    @Override
    public synchronized void ended(String name, Throwable failure) {
        if (failure == null) {
            end(name, "accepted", "");
        } else if (Framework.isTimeout(failure) || failure instanceof OutOfMemoryError) {
            end(name, failure instanceof OutOfMemoryError ? "memory_limit" : "time_limit", "");
            Runtime.getRuntime().halt(AGAIN);
        } else {
            end(name, failure instanceof AssertionError ? "wrong_answer" : "runtime_error", described(failure));
        }
    }

    private static String described(Throwable failure) {
        Throwable shown = failure.getMessage() == null && failure.getCause() != null ? failure.getCause() : failure;
        String kind = shown.getClass().getSimpleName();
        String message = shown.getMessage() == null ? "" : shown.getMessage();
        String text = message.isEmpty() ? kind : shown instanceof AssertionError ? message : kind + ": " + message;
        return text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
    }

    private void end(String name, String verdict, String message) {
        String said = ", \"verdict\": " + (verdict == null ? null : Json.quoted(verdict));
        double seconds = (System.nanoTime() - startedAt) / 1e9;
        String details = ", \"seconds\": " + seconds + ", \"message\": " + Json.quoted(message);
        tell(name, ", \"has_ended\": true" + said + details);
        enter(type);
    }

    /** A test that has started is blamed by the engine. */
    private synchronized void blameExit() {
        if (test == null && type != null) {
            tell(type, "");
        }
    }

    private void tell(String name, String more) {
        try {
            report.write(("{\"name\": " + Json.quoted(name) + more + "}\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** Counts CPU time and sleep. Loading classes is free, since it falls on whichever test comes first. */
    private void watch(Thread worker) throws InterruptedException {
        long watched = 0;
        long used = 0;
        long cpu = -1;
        long loaded = 0;
        for (worker.join(POLL_MILLISECONDS); worker.isAlive(); worker.join(POLL_MILLISECONDS)) {
            synchronized (this) {
                if (watched != startedAt) {
                    watched = startedAt;
                    used = 0;
                    cpu = -1;
                    continue;
                }
                long most = test == null ? Math.max(limit, LEAST_CLASS_MILLISECONDS) : limit;
                long passed = (System.nanoTime() - startedAt) / 1_000_000;
                if (passed < most / 10) {
                    // Asking for CPU times loads many classes, which most runs can be spared.
                    continue;
                }
                long cpuNow = Threads.cpuMilliseconds();
                long loadedNow = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
                if (cpu >= 0 && loadedNow == loaded) {
                    used += Threads.running() == null ? POLL_MILLISECONDS : Math.max(0, cpuNow - cpu);
                }
                cpu = cpuNow;
                loaded = loadedNow;
                if (used > most || passed > 5 * most + 10_000) {
                    end(test == null ? type : test, "time_limit", "");
                    Runtime.getRuntime().halt(AGAIN);
                }
            }
        }
    }
}
