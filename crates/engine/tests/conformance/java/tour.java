package contest.round;

import java.io.*;
import java.util.*;

class TourHelper {
    static int halved(int number) {
        return number / 2;
    }
}

public class Main {
    static final int LIMIT = 3;
    static int calls = 10;

    static class Tally {
        final String name;
        long total;

        Tally() {
            this("total");
        }

        Tally(String name) {
            this.name = name; // @value "total"
        }

        void add(int amount) {
            total += amount; // @runs 3 @value 29
        }
    }

    static int factorial(int n) { // @runs 4
        calls++;
        while (true) {
            if (n < 2) return 1; // @taken 1
            return n * factorial(n - 1);
        }
    }

    public static void main(String[] args) throws IOException {
        Scanner in = new Scanner(System.in);
        int count = in.nextInt(), last, numbers[] = new int[LIMIT]; // @is count
        long big = 7;
        for (int i = 0, j = 1; i < count; i++, j--) numbers[i] = in.nextInt(); // @taken 3 @from count
        Tally tally = new Tally();
        outer:
        for (int number : numbers) { // @taken 3
            for (;;) {
                tally.add(number * number);
                continue outer;
            }
        }
        if (count > 0) last = numbers[count - 1];
        else last = -1; // @runs 0
        System.out.println(tally.name + " " + tally.total + " " + last + " " + big / 2); // @prints total
        switch (count) {
            case 3:
                System.out.print("three "); // @prints three
            case 4:
                System.out.print("four ");
                break;
            default:
        }
        List<String> words = new ArrayList<>(Arrays.asList(args));
        int sign = -1;
        words.sort((a, b) -> {
            return sign * a.compareTo(b); // @runs 1
        });
        words.forEach(word -> System.out.printf("%s é%n", word));
        String line;
        try (BufferedReader given = new BufferedReader(new FileReader("given.txt"))) {
            while ((line = given.readLine()) != null) System.out.println(line);
            Integer.parseInt(line);
        } catch (NumberFormatException refused) {
            System.out.println(factorial(4) + " " + calls + " " + TourHelper.halved(9));
        }
        try {
            System.exit(count);
        } finally {
            System.out.println("never");
        }
    }
}
