package faultlens;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;

/** Runs the tests of JUnit 4, and through it those of JUnit 3. */
final class Junit4 implements Framework {
    @Override
    public void run(Class<?> type, Choice choice, Watcher watcher) {
        if (!hasTests(type)) {
            return;
        }
        Runner runner = Request.aClass(type).getRunner();
        Map<Description, String> names = new HashMap<>();
        name(runner.getDescription(), type.getName(), new HashMap<>(), names);
        // A class that cannot be run fails each of its tests.
        names.values().removeIf(name -> !name.equals(type.getName()) && !choice.takes(name));
        if (names.isEmpty()) {
            return;
        }
        try {
            new Chosen(names).apply(runner);
        } catch (NoTestsRemainException none) {
            return;
        }
        Listener listener = new Listener(names, watcher);
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(listener);
        runner.run(notifier);
        if (!listener.outside.isEmpty()) {
            watcher.ended(type.getName(), listener.outside.get(0));
        }
    }

    private static boolean hasTests(Class<?> type) {
        for (Method method : type.getMethods()) {
            if (method.isAnnotationPresent(Test.class)
                    || method.getName().startsWith("test") && TestCase.class.isAssignableFrom(type)) {
                return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class);
    }

    /** Parameters are counted, since what they print may differ from run to run. */
    private static void name(
            Description test, String type, Map<String, Integer> counts, Map<Description, String> names) {
        test.getChildren().forEach(child -> name(child, type, counts, names));
        String method = test.getMethodName();
        if (test.isTest() && method != null && type.equals(test.getClassName())) {
            String stem = type + "#" + method.split("[\\[(]", -1)[0].trim();
            int count = counts.merge(stem, 1, Integer::sum);
            String name = stem.endsWith("#" + method) ? stem : stem + "[" + count + "]";
            names.putIfAbsent(test, method.equals("initializationError") ? type : name);
        }
    }

    private static final class Chosen extends Filter {
        private final Map<Description, String> names;

        Chosen(Map<Description, String> names) {
            this.names = names;
        }

        @Override
        public boolean shouldRun(Description test) {
            return names.containsKey(test) || test.getChildren().stream().anyMatch(this::shouldRun);
        }

        @Override
        public String describe() {
            return "the chosen tests";
        }
    }

    private static final class Listener extends RunListener {
        /** Failures of no one test, as in a {@code BeforeClass} method. */
        final List<Throwable> outside = new ArrayList<>();

        private final Map<Description, String> names;
        private final Watcher watcher;
        private Throwable failure;
        private boolean isSkipped;

        Listener(Map<Description, String> names, Watcher watcher) {
            this.names = names;
            this.watcher = watcher;
        }

        @Override
        public void testStarted(Description test) {
            failure = null;
            isSkipped = !names.containsKey(test);
            if (!isSkipped) {
                watcher.started(names.get(test));
            }
        }

        @Override
        public void testFailure(Failure failed) {
            if (!failed.getDescription().isTest() || failed.getDescription().getMethodName() == null) {
                outside.add(failed.getException());
            } else if (failure == null) {
                failure = failed.getException();
            }
        }

        @Override
        public void testAssumptionFailure(Failure unmet) {
            isSkipped = true;
        }

        @Override
        public void testFinished(Description test) {
            if (!isSkipped) {
                watcher.ended(names.get(test), failure);
            } else if (names.containsKey(test)) {
                watcher.skipped(names.get(test));
            }
        }
    }
}
