package faultlens;

import java.util.ArrayList;
import java.util.List;

/**
 * One generation of JUnit. A test's name is {@code package.Class#method}, with {@code [1]} and so
 * on for each set of parameters. What fails outside any test has its class's name, or its method's.
 */
interface Framework {
    /** Those that were compiled for this project. */
    List<Framework> INSTALLED = installed();

    interface Watcher {
        void started(String test);

        /** The failure is null if it passed. */
        void ended(String test, Throwable failure);

        void skipped(String test);
    }

    /** Runs those of the class's own tests that are chosen, if it has any. */
    void run(Class<?> type, Choice choice, Watcher watcher);

    /** Whether it says that a test passed a time limit of its own. */
    static boolean isTimeout(Throwable failure) {
        return failure.getClass().getName().matches("(java|org\\.junit|org\\.opentest4j)\\..*")
                && String.valueOf(failure.getMessage()).matches("(test|execution|\\w+\\(.*\\)) timed out after \\d+.*");
    }

    private static List<Framework> installed() {
        List<Framework> found = new ArrayList<>();
        for (String name : List.of("faultlens.Junit4", "faultlens.Jupiter")) {
            try {
                found.add((Framework) Class.forName(name).getDeclaredConstructor().newInstance());
            } catch (ClassNotFoundException unused) {
                continue;
            } catch (ReflectiveOperationException broken) {
                throw new IllegalStateException("JUnit does not start", broken);
            }
        }
        return found;
    }
}
