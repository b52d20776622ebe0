package faultlens;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;

/** One run of a program's main method, with the threads that it starts. */
class Run implements Runnable {
    static final long GRACE_MILLISECONDS = 300;

    final ClassLoader classes;
    final String name;
    volatile int status;
    private final String[] arguments;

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

    /** Twice the plain program's, since probes make frames larger. */
    long stack() {
        return 16 << 20;
    }

    /** The next thread that the run is not over without, or null. */
    Thread awaited() {
        return Threads.living(false);
    }

    /** Runs it to its end, or for that long, and returns the start of a reply. */
    String finish(long milliseconds) throws InterruptedException {
        Thread thread = new Thread(Threads.GROUP, this, "main", stack());
        thread.setContextClassLoader(classes);
        thread.start();
        while (thread != null && Probes.ending() == null) {
            thread.join(milliseconds);
            if (!thread.isAlive()) {
                thread = awaited();
            } else if (!isOnlyKeptWaiting(milliseconds)) {
                Probes.stop("time 0");
            }
        }
        if (thread != null) {
            Threads.GROUP.interrupt();
            thread.join(GRACE_MILLISECONDS);
        }
        return Probes.ending() == null ? "exit " + status : Probes.ending();
    }

    /** Whether threads are left that would spoil the next run. */
    boolean hasLeftThreads() throws InterruptedException {
        return Threads.living(true) != null;
    }

    /** Whether a busy machine, and not the program, has used up the time. */
    private static boolean isOnlyKeptWaiting(long milliseconds) {
        return (Threads.running() != null || Threads.living(false) == null) && Threads.cpuMilliseconds() < milliseconds;
    }
}
