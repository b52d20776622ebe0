package faultlens;

import java.util.List;
import java.util.Set;

/** One run of one of a project's tests, under probes. */
final class TestRun extends Run implements Framework.Watcher {
    /** The first run also loads JUnit. */
    private static final long FIRST_MILLISECONDS = 2000;

    private static final int MOST_IDLE_THREADS = 100;
    private static boolean isFirst = true;

    private boolean hasPassed;
    private boolean hasFailed;

    TestRun(ClassLoader classes, String name) {
        super(classes, name, null);
        status = 1;
    }

    @Override
    public void run() {
        try {
            Choice choice = new Choice(name, Set.of(), List.of());
            Class<?> type = choice.onlyClass(classes);
            for (Framework framework : Framework.INSTALLED) {
                framework.run(type, choice, this);
            }
        } catch (ClassNotFoundException | RuntimeException | Error error) {
            ended(name, error);
        }
        status = hasPassed && !hasFailed ? 0 : 1;
    }

    @Override
    public void started(String test) {}

    @Override
    public void skipped(String test) {}

    @Override
    public void ended(String test, Throwable failure) {
        if (failure != null && !hasFailed) {
            if (Framework.isTimeout(failure)) {
                Probes.stop("time 0");
            }
            Probes.failedTest(failure);
        }
        hasFailed |= failure != null;
        hasPassed |= failure == null;
    }

    /** As for every other thread, which the JVM's arguments set. */
    @Override
    long stack() {
        return 0;
    }

    @Override
    Thread awaited() {
        return null;
    }

    @Override
    String finish(long milliseconds) throws InterruptedException {
        String ending = super.finish(milliseconds + (isFirst ? FIRST_MILLISECONDS : 0));
        isFirst = false;
        // To leave by `System.exit` is never to pass.
        return ending.equals("exit 0") && Probes.ending() != null ? "exit 1" : ending;
    }

    /** The idle threads of a pool do no harm, nor does one that is just ending. */
    @Override
    boolean hasLeftThreads() throws InterruptedException {
        Probes.stop("time 0");
        Threads.GROUP.interrupt();
        for (int waits = 0; waits < GRACE_MILLISECONDS / 10; waits++) {
            Thread thread = Threads.running();
            if (thread == null) {
                return Threads.all().length > MOST_IDLE_THREADS;
            }
            thread.join(10);
        }
        return true;
    }
}
