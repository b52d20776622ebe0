// Reads a word, and says whether it is the same backwards.
import java.util.Scanner;

public class Palindrome {
    static boolean isPalindrome(String word) {
        int left = 0, right = word.length() - 1;
        while (left < right - 1) {
            if (word.charAt(left) != word.charAt(right)) {
                return false;
            }
            left++;
            right--;
        }
        return true;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.println(isPalindrome(in.next()) ? "yes" : "no");
    }
}
