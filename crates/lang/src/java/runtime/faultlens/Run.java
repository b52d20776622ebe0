package faultlens;

import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One run of a program's main method, with the threads that it starts. */
final class Run implements Runnable {
    /** Twice the plain program's, since probes make frames larger. */
    private static final long STACK = 16 << 20;

    private static final long GRACE_MILLISECONDS = 300;

    /** One for all runs, since a group is never freed. */
    private static final ThreadGroup THREADS =
            new ThreadGroup("main") {
                @Override
                public void uncaughtException(Thread thread, Throwable error) {
                    Probes.failed(error);
                }
            };

    private final ClassLoader classes;
    private final String name;
    private final String[] arguments;
    private volatile int status;

    Run(ClassLoader classes, String name, String[] arguments) {
        this.classes = classes;
        this.name = name;
        this.arguments = arguments;
    }

    @Override
    public void run() {
        try {
            Method main = classes.loadClass(name).getMethod("main", String[].class);
            main.setAccessible(true);
            main.invoke(null, (Object) arguments);
        } catch (InvocationTargetException | ExceptionInInitializerError wrapped) {
            status = 1;
            Probes.failed(wrapped.getCause());
        } catch (ReflectiveOperationException | Error unable) {
            status = 1;
        }
    }

    /** Runs it to its end, or for that long, and returns the start of a reply. */
    String finish(long milliseconds) throws InterruptedException {
        Thread thread = new Thread(THREADS, this, "main", STACK);
        thread.start();
        for (; thread != null && Probes.ending() == null; thread = living(false)) {
            thread.join(milliseconds);
            if (thread.isAlive() && !isOnlyKeptWaiting(milliseconds)) {
                Probes.stop("time 0");
            }
        }
        if (thread != null) {
            THREADS.interrupt();
            thread.join(GRACE_MILLISECONDS);
        }
        return Probes.ending() == null ? "exit " + status : Probes.ending();
    }

    static boolean hasLeftThreads() {
        return living(true) != null;
    }

    private static Thread[] threads() {
        Thread[] all = new Thread[THREADS.activeCount() + 1];
        return java.util.Arrays.copyOf(all, THREADS.enumerate(all));
    }

    private static Thread living(boolean countsDaemons) {
        for (Thread thread : threads()) {
            if (thread.isAlive() && (countsDaemons || !thread.isDaemon())) {
                return thread;
            }
        }
        return null;
    }

    /** Whether a busy machine, and not the program, has used up the time. */
    private static boolean isOnlyKeptWaiting(long milliseconds) {
        long nanoseconds = 0;
        boolean isRunning = false;
        for (Thread thread : threads()) {
            @SuppressWarnings("deprecation")
            long id = thread.getId();
            nanoseconds += Math.max(0, ManagementFactory.getThreadMXBean().getThreadCpuTime(id));
            isRunning |= thread.getState() == Thread.State.RUNNABLE;
        }
        return (isRunning || living(false) == null) && nanoseconds / 1_000_000 < milliseconds;
    }
}
