package faultlens;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests of JUnit 5 and later. */
final class Jupiter implements Framework {
    /** How many more sets of parameters are looked for in the method that ended the last JVM, and in others. */
    private static final int MOST_RESUMED = 1000;

    private static final int MOST_REPEATED = 4;

    private final Launcher launcher = LauncherFactory.create();

    /** For each class, the name of each method by its unique identifier. */
    private final Map<String, Map<UniqueId, String>> methods = new HashMap<>();

    @Override
    public void run(Class<?> type, Choice choice, Watcher watcher) {
        Map<UniqueId, String> names = methods.computeIfAbsent(type.getName(), name -> discover(type));
        List<DiscoverySelector> chosen = new ArrayList<>();
        names.forEach(
                (id, name) -> choose(id, name, choice).forEach(it -> chosen.add(DiscoverySelectors.selectUniqueId(it))));
        if (chosen.isEmpty()) {
            return;
        }
        Listener listener = new Listener(names, watcher);
        launcher.execute(request(chosen), listener);
        if (listener.outside != null) {
            watcher.ended(type.getName(), listener.outside);
        }
    }

    private static LauncherDiscoveryRequest request(List<DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .filters(EngineFilter.includeEngines("junit-jupiter"))
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }

    private Map<UniqueId, String> discover(Class<?> type) {
        TestPlan plan = launcher.discover(request(List.of(DiscoverySelectors.selectClass(type))));
        Map<UniqueId, String> names = new LinkedHashMap<>();
        for (TestIdentifier root : plan.getRoots()) {
            for (TestIdentifier found : plan.getDescendants(root)) {
                UniqueId id = UniqueId.parse(found.getUniqueId());
                StringBuilder name = new StringBuilder();
                for (UniqueId.Segment segment : id.getSegments().subList(1, id.getSegments().size())) {
                    name.append(name.length() == 0 ? "" : segment.getType().contains("class") ? "$" : "#");
                    name.append(segment.getValue());
                }
                int parameters = name.indexOf("(");
                if (parameters > 0) {
                    // Only an overloaded method needs its parameters.
                    String stem = name.substring(0, parameters);
                    names.put(id, names.containsValue(stem) ? name.toString().replace("[]", "...") : stem);
                }
            }
        }
        return names;
    }

    /** The method, or those of its invocations that are wanted. */
    private static List<UniqueId> choose(UniqueId method, String name, Choice choice) {
        if (choice.only != null && choice.only.startsWith(name + "[")) {
            String[] numbers = choice.only.substring(name.length() + 1).split("[\\[\\]]+");
            UniqueId id = method;
            for (int at = 0; at < numbers.length; at++) {
                id = id.append(kind(method, at + 1 == numbers.length), "#" + numbers[at]);
            }
            return List.of(id);
        }
        Set<Integer> done = new HashSet<>();
        boolean wasLast = false;
        for (String test : choice.done) {
            wasLast = test.startsWith(name + "[");
            if (wasLast) {
                done.add(Integer.valueOf(test.substring(name.length() + 1).split("]")[0]));
            }
        }
        Set<UniqueId> ids = new LinkedHashSet<>(done.isEmpty() ? List.of(method) : List.of());
        int end = done.isEmpty() ? 0 : Collections.max(done) + (wasLast ? MOST_RESUMED : MOST_REPEATED);
        for (int number = 1; number <= end; number++) {
            if (!done.contains(number)) {
                ids.add(method.append(kind(method, true), "#" + number));
                ids.add(method.append(kind(method, false), "#" + number));
            }
        }
        return choice.takes(name) ? List.copyOf(ids) : List.of();
    }

    private static String kind(UniqueId method, boolean isTest) {
        String own = method.getSegments().get(method.getSegments().size() - 1).getType();
        return own.equals("test-template") ? "test-template-invocation" : isTest ? "dynamic-test" : "dynamic-container";
    }

    private static final class Listener implements TestExecutionListener {
        /** The failure of no one method, as in a {@code BeforeAll} method. */
        Throwable outside;

        private final Map<String, String> names = new HashMap<>();
        private final Watcher watcher;

        Listener(Map<UniqueId, String> methods, Watcher watcher) {
            methods.forEach((id, name) -> names.put(id.toString(), name));
            this.watcher = watcher;
        }

        @Override
        public void dynamicTestRegistered(TestIdentifier test) {
            String id = test.getUniqueId();
            String number = id.substring(id.lastIndexOf('#') + 1, id.length() - 1);
            test.getParentId().map(names::get).ifPresent(parent -> names.put(id, parent + "[" + number + "]"));
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            if (test.isTest() && names.containsKey(test.getUniqueId())) {
                watcher.started(names.get(test.getUniqueId()));
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            String name = names.get(test.getUniqueId());
            boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
            Throwable failure = hasFailed ? result.getThrowable().orElseGet(AssertionError::new) : null;
            if (name == null) {
                outside = outside == null ? failure : outside;
            } else if (result.getStatus() == TestExecutionResult.Status.ABORTED) {
                watcher.skipped(name);
            } else if (test.isTest() || hasFailed) {
                watcher.ended(name, failure);
            }
        }
    }
}
