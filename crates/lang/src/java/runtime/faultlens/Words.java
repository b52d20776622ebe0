package faultlens;

import java.lang.reflect.Array;
import java.util.IllegalFormatException;
import java.util.InputMismatchException;
import java.util.NoSuchElementException;

/** Puts exceptions and values into words. */
final class Words {
    private static final int LONGEST = 40;

    private Words() {}

    static String kind(Throwable error) {
        if (error instanceof IndexOutOfBoundsException || error instanceof NegativeArraySizeException) {
            return "out_of_range";
        } else if (error instanceof ArithmeticException) {
            return String.valueOf(error.getMessage()).contains("zero") ? "division_by_zero" : "overflow";
        } else if (error instanceof NullPointerException) {
            return "bad_pointer";
        } else if (error instanceof IllegalFormatException) {
            return "bad_format";
        }
        return error instanceof StackOverflowError ? "stack_overflow" : "abort";
    }

    static String message(Throwable error) {
        if (error instanceof StackOverflowError) {
            return "stack overflow: {it} recurses until the stack is full";
        }
        StackTraceElement[] calls = error.getStackTrace();
        boolean isReading = calls.length > 0 && calls[0].getClassName().equals("java.util.Scanner");
        if (isReading && error instanceof NoSuchElementException) {
            return error instanceof InputMismatchException
                    ? "{it} finds input of another type, or a number that is too large"
                    : "{it} asks for input when none is left";
        }
        String detail = error.getMessage() == null ? "" : ": " + line(error.getMessage(), 5 * LONGEST);
        if (error instanceof AssertionError) {
            return "{it} fails" + detail;
        }
        return "{it} throws " + error.getClass().getSimpleName() + detail;
    }

    /** Runs none of the program's own code. */
    static String shown(Object value) {
        if (value instanceof String) {
            return '"' + line((String) value, LONGEST) + '"';
        } else if (value instanceof Character) {
            return "'" + line(value.toString(), 1) + "'";
        } else if (value == null || value instanceof Boolean) {
            return String.valueOf(value);
        } else if (value instanceof Number && value.getClass().getName().startsWith("java.lang.")) {
            return value.toString();
        }
        String type = value.getClass().getSimpleName();
        return "<" + type + (value.getClass().isArray() ? " of " + Array.getLength(value) : "") + ">";
    }

    private static String line(String text, int most) {
        String start = text.length() > most ? text.substring(0, most) + "..." : text;
        return start.replace("\n", "\\n").replace("\r", "\\r");
    }
}
