package faultlens;

import java.io.FileDescriptor;
import java.util.Arrays;

/**
 * What a probed program calls. A server or a test runner calls {@link #start} before each run, and
 * {@link #end} after it.
 */
public final class Probes {
    /** Unwinds a run. Once one is thrown, every later probe throws it again. */
    public static final class Stop extends Error {
        private static final long serialVersionUID = 1;

        private Stop() {
            super(null, null, false, false);
        }
    }

    /** The edit that is switched on, from 1; 0 for none. */
    public static int edit;

    /** Stand in for the fields of {@link FileDescriptor}. */
    public static FileDescriptor in = FileDescriptor.in;

    public static FileDescriptor out = FileDescriptor.out;

    /** About how many sites one call, or one turn of a loop, runs. */
    private static final int TICK = 3;

    private static final int DEEPEST_STACK = 16;
    private static final Stop STOP = new Stop();

    private static long steps;
    private static volatile long limit = Long.MAX_VALUE;
    private static volatile String ending;
    private static long[] hits = new long[256];
    private static long[] taken = new long[256];

    /** For each open call, its latest site and that site's recorded step. */
    private static int[] sites = new int[256];

    private static int[] openSteps = new int[256];
    private static int depth;
    private static int recorded;
    private static int room;
    private static int[] stack;
    private static Throwable unwinding;
    private static StringBuilder lines = new StringBuilder();

    private Probes() {}

    /** Begins a run of at most {@code most} steps, of which the trace keeps the first {@code kept}. */
    public static void start(int switched, long most, int kept) {
        Arrays.fill(hits, 0);
        Arrays.fill(taken, 0);
        edit = switched;
        steps = 0;
        depth = 0;
        sites[0] = -1;
        sites[1] = -1;
        openSteps[0] = -1;
        recorded = 0;
        room = kept;
        stack = null;
        unwinding = null;
        lines = new StringBuilder();
        ending = null;
        limit = most;
    }

    /** Ends the run, and returns its trace as docs/probes.md describes it. */
    public static String end() {
        for (int site = 0; site < hits.length; site++) {
            if (hits[site] > 0) {
                lines.append("hits " + site + " " + hits[site] + " " + taken[site] + "\n");
            }
        }
        for (int site : stack == null ? new int[0] : stack) {
            lines.append("stack " + site + "\n");
        }
        return lines.toString();
    }

    public static long steps() {
        return steps;
    }

    /** How the run was stopped, in the words of a reply; null if it was not. */
    public static String ending() {
        return ending;
    }

    /** Has the next probe end the run. */
    public static synchronized Stop stop(String why) {
        if (ending == null) {
            ending = why;
            stack = currentStack();
            limit = -1;
        }
        return STOP;
    }

    public static void exit(int status) {
        throw stop("exit " + (status & 255));
    }

    /** Told of an exception that the program did not catch. */
    public static synchronized void failed(Throwable error) {
        if (ending == null && stack != null && stack.length > 0) {
            // Only the calls are to blame, not whatever ran when the last room went.
            if (error instanceof StackOverflowError && stack.length > 1) {
                stack = Arrays.copyOfRange(stack, 1, stack.length);
            }
            lines.append("fault " + Words.kind(error) + " " + stack[0] + " " + Words.message(error) + "\n");
        }
    }

    /** Told why a test failed. That may be no exception of its own, as when one was expected. */
    public static synchronized void failedTest(Throwable error) {
        Throwable cause = error;
        for (int depth = 0; cause != null && cause != unwinding && depth < DEEPEST_STACK; depth++) {
            cause = cause.getCause();
        }
        if (ending == null && (cause == null || cause != unwinding)) {
            cause = error;
            stack = sites[1] < 0 ? null : new int[] {sites[1]};
        }
        failed(cause);
    }

    /** Told that the output now ends at that byte. */
    public static void printed(long end) {
        if (recorded > 0 && sites[depth] >= 0) {
            lines.append("print " + sites[depth] + " " + end + " " + openSteps[depth] + "\n");
        }
    }

    public static void tick() {
        if ((steps += TICK) > limit) {
            throw stop("time 0");
        }
    }

    public static int at(int site) {
        if (site >= hits.length) {
            hits = Arrays.copyOf(hits, 2 * site);
            taken = Arrays.copyOf(taken, 2 * site);
        }
        sites[depth] = site;
        if (++steps > limit) {
            throw stop("time 0");
        }
        hits[site]++;
        openSteps[depth] = room > 0 ? record(site) : -1;
        return site;
    }

    public static boolean decided(int site, boolean outcome) {
        taken[site] += outcome ? 1 : 0;
        gave(outcome);
        return outcome;
    }

    /** One turn of a loop that has no condition to be seen. */
    public static void turn(int site) {
        taken[at(site)]++;
    }

    /** Opens a call, and returns what to pass to {@link #leave}. */
    public static int enter(int site) {
        int outer = depth;
        if (outer + 1 >= sites.length) {
            openSteps = Arrays.copyOf(openSteps, 2 * sites.length);
            sites = Arrays.copyOf(sites, openSteps.length);
        }
        depth = outer + 1;
        at(site);
        return outer;
    }

    /** Notes where an exception came from, unless a deeper call has. */
    public static void unwind(Throwable error) {
        if (error != unwinding && ending == null) {
            stack = currentStack();
            unwinding = error;
        }
    }

    public static void leave(int outer) {
        depth = outer;
    }

    /** Shows what the running site has written. */
    public static void gave(Object value) {
        if (openSteps[depth] >= 0) {
            lines.append("value " + openSteps[depth] + " " + Words.shown(value) + "\n");
        }
    }

    /** Shows a variable after a {@code ++} or a {@code --}. */
    public static void stepped(Object unused, Object value) {
        gave(value);
    }

    /** Lets any expression stand where a statement is needed. */
    public static void effect(Object unused) {}

    private static synchronized int record(int site) {
        room--;
        lines.append("step " + site + " " + depth + "\n");
        return recorded++;
    }

    private static int[] currentStack() {
        int top = depth;
        int[] found = new int[Math.min(top, DEEPEST_STACK)];
        for (int at = 0; at < found.length; at++) {
            found[at] = sites[top - at];
        }
        return found;
    }
}
