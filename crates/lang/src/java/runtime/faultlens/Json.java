package faultlens;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The little JSON that a runner reads and writes. The JDK has none, and the class path is the project's. */
final class Json {
    private static final Pattern VALUE = Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"(\\s*:)?|([-+.\\deE]+)");
    private static final Pattern ESCAPE = Pattern.compile("\\\\(u....|.)");

    private Json() {}

    /** The strings and numbers under each name of an object that holds no other. */
    static Map<String, List<String>> fields(String object) {
        Map<String, List<String>> fields = new HashMap<>();
        List<String> values = null;
        for (Matcher found = VALUE.matcher(object); found.find(); ) {
            if (found.group(2) != null) {
                values = new ArrayList<>();
                fields.put(found.group(1), values);
            } else {
                values.add(found.group(3) != null ? found.group(3) : unescaped(found.group(1)));
            }
        }
        return fields;
    }

    private static String unescaped(String text) {
        StringBuilder plain = new StringBuilder();
        Matcher found = ESCAPE.matcher(text);
        while (found.find()) {
            String code = found.group(1);
            int known = "bfnrt".indexOf(code);
            char own = code.length() > 1 ? (char) Integer.parseInt(code.substring(1), 16) : code.charAt(0);
            found.appendReplacement(plain, "");
            plain.append(known >= 0 ? "\b\f\n\r\t".charAt(known) : own);
        }
        return found.appendTail(plain).toString();
    }

    static String quoted(String text) {
        StringBuilder quoted = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                quoted.append("\\u").append(Integer.toHexString(0x10000 + letter).substring(1));
            } else {
                quoted.append(letter);
            }
        }
        return quoted.append('"').toString();
    }
}
