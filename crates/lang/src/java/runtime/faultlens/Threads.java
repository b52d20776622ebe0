package faultlens;

import java.lang.management.ManagementFactory;
import java.util.Arrays;

/** The threads of the program or its tests. */
final class Threads {
    /** One for all runs, since a group is never freed. */
    static final ThreadGroup GROUP =
            new ThreadGroup("main") {
                @Override
                public void uncaughtException(Thread thread, Throwable error) {
                    Probes.failed(error);
                }
            };

    private Threads() {}

    static Thread[] all() {
        Thread[] all = new Thread[GROUP.activeCount() + 1];
        return Arrays.copyOf(all, GROUP.enumerate(all));
    }

    /** Any one that is alive, or null. */
    static Thread living(boolean countsDaemons) {
        for (Thread thread : all()) {
            if (thread.isAlive() && (countsDaemons || !thread.isDaemon())) {
                return thread;
            }
        }
        return null;
    }

    /** Any one that is not waiting for something, or null. */
    static Thread running() {
        for (Thread thread : all()) {
            if (thread.getState() == Thread.State.RUNNABLE) {
                return thread;
            }
        }
        return null;
    }

    static long cpuMilliseconds() {
        long nanoseconds = 0;
        for (Thread thread : all()) {
            @SuppressWarnings("deprecation")
            long id = thread.getId();
            nanoseconds += Math.max(0, ManagementFactory.getThreadMXBean().getThreadCpuTime(id));
        }
        return nanoseconds / 1_000_000;
    }
}
