package faultlens;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Which tests to run, by the names that a {@link Framework} gives them. */
final class Choice {
    /** One test, or a class or a method for all of its own; null for no such limit. */
    final String only;

    final Set<String> done;
    private final List<Pattern> wanted = new ArrayList<>();
    private final List<Pattern> unwanted = new ArrayList<>();

    /** Patterns are written as for Maven's {@code -Dtest} or Gradle's {@code --tests}. */
    Choice(String only, Set<String> done, List<String> patterns) {
        this.only = only;
        this.done = done;
        for (String pattern : patterns) {
            String plain = pattern.replaceAll("^!|\\.java\\b|\\*\\*/", "").replaceAll("[/#$]", ".");
            String glob = ("\\Q" + plain + "\\E").replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q");
            (pattern.startsWith("!") ? unwanted : wanted).add(Pattern.compile("(^|\\.)" + glob + "($|[.(\\[])"));
        }
    }

    static boolean isPart(String test, String whole) {
        return test.startsWith(whole)
                && (test.length() == whole.length() || "#$[".indexOf(test.charAt(whole.length())) >= 0);
    }

    boolean takes(String test) {
        if (only != null) {
            return isPart(test, only);
        }
        String dotted = test.replaceAll("[#$]", ".");
        return !done.contains(test)
                && (wanted.isEmpty() || wanted.stream().anyMatch(pattern -> pattern.matcher(dotted).find()))
                && unwanted.stream().noneMatch(pattern -> pattern.matcher(dotted).find());
    }

    /** The class to run for {@link #only}. An inner class is run through the one around it. */
    Class<?> onlyClass(ClassLoader loader) throws ClassNotFoundException {
        for (String name = only.split("#")[0]; ; name = name.substring(0, name.lastIndexOf('$'))) {
            try {
                Class<?> type = loader.loadClass(name);
                if (!name.contains("$") || !type.isMemberClass() || Modifier.isStatic(type.getModifiers())) {
                    return type;
                }
            } catch (ClassNotFoundException missing) {
                if (!name.contains("$")) {
                    throw missing;
                }
            }
        }
    }
}
