import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.Scanner;
import java.util.StringTokenizer;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Does what compilers and small programs usually do, so that the JVM can archive the classes for it. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws Exception {
        ToolProvider.getSystemJavaCompiler().run(null, null, null, "-d", "rehearsed", "Rehearsal.java");
        try (Scanner words = new Scanner("1 2.5 x\n");
                BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
                PrintWriter out = new PrintWriter(new StringWriter())) {
            out.printf("%d %.2f %s%n", words.nextInt(), words.nextDouble(), words.nextLine());
            out.println(new StringTokenizer("a " + lines.readLine()).nextToken());
            out.println(Arrays.stream("2 1".split("\\s+")).sorted().collect(Collectors.toList()));
            out.println(Arrays.stream(new int[] {1}).map(number -> number + 1).sum());
        }
    }
}
