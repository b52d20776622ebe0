package faultlens;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.Diagnostic;
import javax.tools.SimpleJavaFileObject;

/** A file to compile, whose edits lie between marks and can be blanked out. */
final class Source extends SimpleJavaFileObject {
    private static final Pattern MARK = Pattern.compile("/\\*faultlens (\\d+)\\*/");

    /** Stands before a statement that edits stand in for. */
    private static final Pattern SKIP = Pattern.compile("if \\((?:(?:\n&& )?faultlens\\.Probes\\.edit != \\d+)++\\)");

    private static final Pattern NUMBER = Pattern.compile("\\d+");

    /** Stands before each method that lies in no other. */
    private static final String METHOD = "/*faultlens method*/";

    /** From the project's folder. */
    final String name;

    private final boolean mayHaveAnyName;
    private final char[] text;

    /** The number, start and end of each stretch that belongs to an edit. */
    private final List<int[]> parts = new ArrayList<>();

    Source(Path folder, String name, boolean mayHaveAnyName) throws IOException {
        super(folder.resolve(name).toUri(), Kind.SOURCE);
        this.name = name;
        this.mayHaveAnyName = mayHaveAnyName;
        String whole = decoded(Files.readAllBytes(folder.resolve(name)));
        text = whole.toCharArray();
        for (Matcher marks = MARK.matcher(whole); marks.find(); ) {
            int start = marks.start();
            int edit = Integer.parseInt(marks.group(1));
            parts.add(new int[] {edit, start, marks.find() ? marks.end() : text.length});
        }
    }

    private static String decoded(byte[] bytes) {
        boolean hasMark = bytes.length > 2 && bytes[0] == (byte) 0xEF && bytes[1] == (byte) 0xBB;
        ByteBuffer rest = ByteBuffer.wrap(bytes).position(hasMark ? 3 : 0);
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(rest.duplicate()).toString();
        } catch (CharacterCodingException other) {
            return StandardCharsets.ISO_8859_1.decode(rest).toString();
        }
    }

    @Override
    public String getCharContent(boolean ignoresErrors) {
        return new String(text);
    }

    @Override
    public boolean isNameCompatible(String name, Kind wanted) {
        return mayHaveAnyName ? wanted == Kind.SOURCE && !name.endsWith("-info") : super.isNameCompatible(name, wanted);
    }

    Set<Integer> edits() {
        Set<Integer> edits = new TreeSet<>();
        parts.forEach(part -> edits.add(part[0]));
        return edits;
    }

    void blame(Diagnostic<?> error, Set<Integer> blamed) {
        if (error.getCode().contains("limit.")) {
            blameLongest((int) error.getPosition(), blamed);
            return;
        }
        // This error is reported where a lambda reads a variable, not where an edit writes it.
        Pattern write = null;
        if (error.getCode().contains("effectively.final")) {
            int start = (int) error.getStartPosition();
            String name = Pattern.quote(new String(text, start, (int) error.getEndPosition() - start));
            String undeclared = "(?<![\\w>\\]] )\\b" + name;
            write = Pattern.compile(undeclared + "\\s*([-+*/%]?=[^=]|\\+\\+|--)|(\\+\\+|--)" + name);
        }
        for (int[] part : parts) {
            boolean isBlamed =
                    write == null
                            ? part[1] <= error.getPosition() && error.getPosition() < part[2]
                            : write.matcher(new String(text, part[1], part[2] - part[1])).find();
            if (isBlamed) {
                blamed.add(part[0]);
            }
        }
    }

    /** Frees a third of a method that has grown too large, at the price of the fewest edits. */
    private void blameLongest(int method, Set<Integer> blamed) {
        List<int[]> inside = partsOfMethod(method);
        int left = inside.stream().mapToInt(part -> part[2] - part[1]).sum() / 3;
        inside.sort((one, other) -> (other[2] - other[1]) - (one[2] - one[1]));
        for (int at = 0; at < inside.size() && left > 0; at++) {
            blamed.add(inside.get(at)[0]);
            left -= inside.get(at)[2] - inside.get(at)[1];
        }
    }

    /** For an error that lies in no edit: the switches themselves have hidden something from javac. */
    void blameMethod(Diagnostic<?> error, Set<Integer> blamed) {
        partsOfMethod((int) error.getPosition()).forEach(part -> blamed.add(part[0]));
    }

    private List<int[]> partsOfMethod(int position) {
        String whole = new String(text);
        int start = whole.lastIndexOf(METHOD, position);
        int end = whole.indexOf(METHOD, position + 1);
        List<int[]> inside = new ArrayList<>(parts);
        inside.removeIf(part -> part[1] < start || end >= 0 && part[1] > end);
        return inside;
    }

    void blank(Set<Integer> edits) {
        for (int[] part : parts) {
            if (edits.contains(part[0])) {
                Arrays.fill(text, part[1], part[2], ' ');
            }
        }
        parts.removeIf(part -> edits.contains(part[0]));
        Set<Integer> left = edits();
        for (Matcher skip = SKIP.matcher(new String(text)); skip.find(); ) {
            if (NUMBER.matcher(skip.group()).results().noneMatch(it -> left.contains(Integer.valueOf(it.group())))) {
                Arrays.fill(text, skip.start(), skip.end(), ' ');
            }
        }
    }
}
